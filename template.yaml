AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: TrailText, an SMS assistant for the backcountry

# Secrets are not here. Each is a SecureString at /<stack name>/<its name> in Parameter Store,
# read at run time by the functions whose policies name it.

Parameters:
  PhoneNumber:
    Type: String
    AllowedPattern: ^\+[1-9][0-9]{6,14}$
    Description: The registered number that hikers text, as +18005550100
  Carrier:
    Type: String
    AllowedValues: [aws, sns, twilio]
    Default: aws
    Description: What sends the texts. aws is End User Messaging
  MessagesPerSecond:
    Type: Number
    MinValue: 1
    Default: 1
    Description: The number's sending rate. A 10DLC number gets 1, and a toll-free one 3
  Countries:
    Type: String
    AllowedPattern: ^(\+?[0-9]{1,4}(, ?\+?[0-9]{1,4})*)?$
    Default: ""
    Description: Calling codes to answer, as 1,44. Empty is all
  Regions:
    Type: String
    Default: us
    Description: Whose fires, weather and places to serve, as us,canada,world or all
  Trails:
    Type: String
    Default: pct
    Description: Long trails to keep with their miles, as pct,cdt, all or none
  Brand:
    Type: String
    AllowedPattern: ^[^ ].{0,29}$
    Default: TrailText
    Description: The name that the number is registered to, in up to 30 characters
  Support:
    Type: String
    AllowedPattern: ^.{0,60}$
    Default: ""
    Description: Where hikers can reach you, in up to 60 characters. HELP gives it
  LinkDomain:
    Type: String
    AllowedPattern: ^([a-z0-9-]+(\.[a-z0-9-]+)+)?$
    Default: ""
    Description: A host of yours that forwards to WebUrl, as maps.example.org. Links then use it
  Contact:
    Type: String
    Default: ""
    Description: An email or web address at which data providers can reach you
  Bedrock:
    Type: String
    AllowedValues: [none, us, eu, global]
    Default: none
    Description: Where Amazon Bedrock may run Claude. none is Anthropic's API, with ANTHROPIC_API_KEY
  Model:
    Type: String
    Default: claude-sonnet-5-6
    Description: The model that answers texts
  SmallModel:
    Type: String
    Default: claude-haiku-5-5
    Description: The model that sandboxed code may ask
  McpServers:
    Type: String
    Default: ""
    Description: Outside MCP servers that code may call, as JSON
  SenderTextsPerDay:
    Type: Number
    MinValue: 0
    Default: 60
    Description: Messages sent to one number in a UTC day, as answers, and as many again as alerts
  ServiceTextsPerDay:
    Type: Number
    MinValue: 0
    Default: 1000
    Description: Messages sent to everyone in a UTC day, as answers
  ServiceAlertsPerDay:
    Type: Number
    MinValue: 0
    Default: 10000
    Description: Messages sent to everyone in a UTC day, by watches
  StrangerTextsPerDay:
    Type: Number
    MinValue: 0
    Default: 500
    Description: Emergency replies in a UTC day, and other fixed texts, before strangers get none
  SenderTokensPerDay:
    Type: Number
    MinValue: 0
    Default: 500000
    Description: Model tokens for one number in a UTC day. After that the rule brain answers
  ServiceTokensPerDay:
    Type: Number
    MinValue: 0
    Default: 10000000
    Description: Model tokens for everyone in a UTC day
  ConcurrentConversations:
    Type: Number
    MinValue: 2
    MaxValue: 1000
    Default: 3
    Description: Texts answered at once, where the account's Lambda concurrency allows
  # `trailtext deploy` works out the next three from the account's quota.
  ConversationsThatFit:
    Type: Number
    MinValue: 0
    MaxValue: 1000
    Default: 0
    Description: Takes the place of ConcurrentConversations, unless it is 0
  ToolsAtOnce:
    Type: Number
    MinValue: 2
    MaxValue: 11
    Default: 11
    Description: Functions that one text may run side by side
  InboundReserve:
    Type: Number
    MinValue: 0
    Default: 0
    Description: Concurrency reserved for sms_inbound. 0 is no reservation
  KeepDays:
    Type: String
    AllowedValues: ["1", "3", "7", "14", "30", "60", "90"]
    Default: "30"
    Description: How long a conversation and its maps are kept
  LogDays:
    Type: Number
    AllowedValues: [1, 3, 7, 14, 30, 60, 90, 180, 365]
    Default: 30
    Description: How long logs are kept. They hold no number, position or message
  AlarmEmail:
    Type: String
    AllowedPattern: ^([^@ ]+@[^@ ]+)?$
    Default: ""
    Description: Where alarms go. AWS sends a link to confirm it
  MonthlySpendAlarmUsd:
    Type: Number
    MinValue: 0
    Default: 50
    Description: The month's spend on SMS and MMS together at which to raise an alarm

Mappings:
  # An object outlasts the record that names it by a day. CloudFormation cannot add.
  ByKeepDays:
    "1": {Objects: 2}
    "3": {Objects: 4}
    "7": {Objects: 8}
    "14": {Objects: 15}
    "30": {Objects: 31}
    "60": {Objects: 61}
    "90": {Objects: 91}

Conditions:
  UsesSns: !Equals [!Ref Carrier, sns]
  UsesTwilio: !Equals [!Ref Carrier, twilio]
  UsesAnthropic: !Equals [!Ref Bedrock, none]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  HasNoLinkDomain: !Equals [!Ref LinkDomain, ""]
  AllConversationsFit: !Equals [!Ref ConversationsThatFit, "0"]
  HasNoInboundReserve: !Equals [!Ref InboundReserve, "0"]
  IsSamLocal: !Equals  # the id that SAM makes up, which no real stack has
    - !Ref AWS::StackId
    - arn:aws:cloudformation:us-east-1:123456789012:stack/local/51af3dc0-da77-11e4-872e-1234567db123

Globals:
  Function:
    Runtime: python3.13
    Architectures: [x86_64]
    # SAM copies CodeUri once per function, so it is the small folder with the build's Makefile.
    # A function's `Bundle` names its dependency set there.
    CodeUri: requirements
    MemorySize: 1769  # one whole vCPU
    Timeout: 60
    LoggingConfig: {LogGroup: !Ref Logs}
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName  # keeps two stacks' metrics apart
        MALLOC_ARENA_MAX: "1"  # or each thread keeps the memory that parsing a feed has freed
        TRAILTEXT_TABLE: !Ref Table
        TRAILTEXT_BUCKET: !Ref Bucket
        TRAILTEXT_FUNCTION_PREFIX: !Sub ${AWS::StackName}-
        TRAILTEXT_SECRETS_PATH: !Sub /${AWS::StackName}/
        TRAILTEXT_PHONE_NUMBER: !Ref PhoneNumber
        TRAILTEXT_CARRIER: !Ref Carrier
        TRAILTEXT_CONFIGURATION_SET: !Ref DeliveryEvents
        TRAILTEXT_MESSAGES_PER_SECOND: !Ref MessagesPerSecond
        TRAILTEXT_REGIONS: !Ref Regions
        TRAILTEXT_TRAILS: !Ref Trails
        TRAILTEXT_BRAND: !Ref Brand
        TRAILTEXT_SUPPORT: !Ref Support
        TRAILTEXT_TOOLS_AT_ONCE: !Ref ToolsAtOnce
        TRAILTEXT_CONTACT: !Ref Contact
        TRAILTEXT_MCP_SERVERS: !Ref McpServers
        TRAILTEXT_SENDER_TEXTS_PER_DAY: !Ref SenderTextsPerDay
        TRAILTEXT_SERVICE_TEXTS_PER_DAY: !Ref ServiceTextsPerDay
        TRAILTEXT_SERVICE_ALERTS_PER_DAY: !Ref ServiceAlertsPerDay
        TRAILTEXT_STRANGER_TEXTS_PER_DAY: !Ref StrangerTextsPerDay
        TRAILTEXT_SENDER_TOKENS_PER_DAY: !Ref SenderTokensPerDay
        TRAILTEXT_SERVICE_TOKENS_PER_DAY: !Ref ServiceTokensPerDay
        TRAILTEXT_KEEP_DAYS: !Ref KeepDays
        # Under `sam local`, a function must not reach a real account, even with no other setting.
        # SAM may leave blank a value that has AWS::NoValue in it, so the address is given twice.
        AWS_ENDPOINT_URL: !If [IsSamLocal, "http://host.docker.internal:4566", !Ref AWS::NoValue]
        LOCAL_OVERRIDES: !If
          - IsSamLocal
          - AWS_ENDPOINT_URL=http://host.docker.internal:4566
            AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local AWS_SESSION_TOKEN=
          - ""

Resources:
  # ---- State ----

  Table:
    Type: AWS::DynamoDB::Table
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expiresAt, Enabled: true}

  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:  # feeds/, network/ and notices/ have none: each is replaced, and the last one must stay
          - Prefix: conversations/
            Status: Enabled
            ExpirationInDays: !FindInMap [ByKeepDays, !Ref KeepDays, Objects]
          - Prefix: conversations/  # an inReach's. Of two rules, the sooner applies
            TagFilters: [{Key: life, Value: short}]
            Status: Enabled
            ExpirationInDays: 1
          - Prefix: cache/  # tiles and forecasts, which name no one; none is fresh past 30 days
            Status: Enabled
            ExpirationInDays: 31

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: false}}

  VariablesKey:
    Type: AWS::KMS::Key
    Properties:
      Description: Signs the variables that sandboxed code saves
      KeySpec: HMAC_256
      KeyUsage: GENERATE_VERIFY_MAC

  VariablesKeyAlias:
    Type: AWS::KMS::Alias
    Properties:
      AliasName: !Sub alias/${AWS::StackName}-variables
      TargetKeyId: !Ref VariablesKey

  NumbersKey:
    Type: AWS::KMS::Key
    Properties:
      Description: Encrypts the phone numbers that watches text
      KeySpec: SYMMETRIC_DEFAULT
      KeyUsage: ENCRYPT_DECRYPT

  NumbersKeyAlias:
    Type: AWS::KMS::Alias
    Properties:
      AliasName: !Sub alias/${AWS::StackName}-numbers
      TargetKeyId: !Ref NumbersKey

  # ---- Topics and queues ----

  InboundTopic:
    Type: AWS::SNS::Topic

  DeliveryTopic:
    Type: AWS::SNS::Topic

  TopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Properties:
      Topics: [!Ref InboundTopic, !Ref DeliveryTopic]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: sms-voice.amazonaws.com}
            Action: sns:Publish
            Resource: "*"  # in a topic's own policy, that topic
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}

  DeliveryEvents:
    Type: AWS::SMSVOICE::ConfigurationSet
    DependsOn: TopicPolicy
    Properties:
      EventDestinations:
        - EventDestinationName: all
          Enabled: true
          MatchingEventTypes: [ALL]
          SnsDestination: {TopicArn: !Ref DeliveryTopic}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      VisibilityTimeout: 90
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 65  # an hour of an outage. Short of that, converse gives up by itself

  # Written out, because SAM's own SQS event lets a function read every queue in the account.
  QueueReader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Queue.Arn
      FunctionName: !Ref Converse
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig:
        MaximumConcurrency:
          !If [AllConversationsFit, !Ref ConcurrentConversations, !Ref ConversationsThatFit]

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 345600

  Chores:  # what sms_inbound has yet to do about a text, since the carrier or the table failed
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      VisibilityTimeout: 30
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt FailedEvents.Arn
        maxReceiveCount: 240  # an hour

  ChoresReader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Chores.Arn
      FunctionName: !Ref SmsInbound
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: 2}

  FailedEvents:  # what a topic's function never managed; Lambda cannot write to a FIFO queue
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 345600

  WatchQueue:  # it has no dead letters: the next scheduled run is the retry
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      SqsManagedSseEnabled: true
      VisibilityTimeout: 300
      MessageRetentionPeriod: 1800

  WatchQueueReader:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt WatchQueue.Arn
      FunctionName: !Ref CheckWatchBatch
      BatchSize: 1
      FunctionResponseTypes: [ReportBatchItemFailures]
      ScalingConfig: {MaximumConcurrency: 2}  # one sends while the other checks

  # ---- Permissions that several functions' roles share ----
  # The table is divided by the start of its partition key, and the bucket by folder. Without
  # ListBucket, S3 answers 403 for a missing object instead of 404.

  SendTexts:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Send texts through the chosen carrier, at its pace, and record them
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["conversation#*", "standing#*", pace]
          - Effect: Allow  # opt-outs and budgets
            Action: [dynamodb:BatchGetItem, dynamodb:UpdateItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["standing#*", service]
          - !If
            - UsesTwilio
            - Effect: Allow
              Action: ssm:GetParameters
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_TWILIO_ACCOUNT_SID
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_TWILIO_AUTH_TOKEN
            - !If
              - UsesSns
              - Effect: Allow
                Action: sns:Publish
                NotResource: !Sub arn:${AWS::Partition}:sns:*:*:*  # to phones, and to no topic
              - Effect: Allow
                Action: [sms-voice:SendTextMessage, sms-voice:SendMediaMessage]
                Resource:
                  - !Sub arn:${AWS::Partition}:sms-voice:${AWS::Region}:${AWS::AccountId}:phone-number/*
                  - !Sub arn:${AWS::Partition}:sms-voice:${AWS::Region}:${AWS::AccountId}:pool/*
                  - !Sub arn:${AWS::Partition}:sms-voice:${AWS::Region}:${AWS::AccountId}:configuration-set/${DeliveryEvents}
                  - !Sub arn:${AWS::Partition}:sms-voice:${AWS::Region}:${AWS::AccountId}:protect-configuration/*
          - !If
            - UsesSns
            - Effect: Allow  # SNS sends through End User Messaging, as the caller
              Action: sms-voice:SendTextMessage
              Resource: !Sub arn:${AWS::Partition}:sms-voice:${AWS::Region}:${AWS::AccountId}:*
              Condition:
                StringEquals: {aws:CalledViaLast: sns.amazonaws.com}
            - !Ref AWS::NoValue

  ReadConversations:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read layers, maps and routes
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["conversation#*"]
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub ${Bucket.Arn}/conversations/*
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn

  QueueLayers:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Store a layer for the next map
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:BatchWriteItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["conversation#*"]
          - Effect: Allow
            Action: [s3:PutObject, s3:PutObjectTagging]
            Resource: !Sub ${Bucket.Arn}/conversations/*/layers/*

  UseSources:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read feeds and cached answers, and fetch one under a lease when it is old
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow  # for air, and for forecasts and place names abroad
            Action: ssm:GetParameters
            Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_OPEN_METEO_KEY
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["feed#*", "upstream#*"]
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject]
            Resource:
              - !Sub ${Bucket.Arn}/feeds/*
              - !Sub ${Bucket.Arn}/cache/*
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub ${Bucket.Arn}/notices/*
          - Effect: Allow
            Action: s3:ListBucket
            Resource: !GetAtt Bucket.Arn

  ReadNetwork:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Read the tiles of the trail network
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: s3:GetObject
            Resource: !Sub ${Bucket.Arn}/network/*

  ReadFirmsKey:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Fetch hotspots with the operator's key, if there is one
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParameters
            Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_FIRMS_KEY

  CallClaude:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Call Claude, with Anthropic's key or through Bedrock
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - UsesAnthropic
            - Effect: Allow
              Action: ssm:GetParameters
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/ANTHROPIC_API_KEY
            - Effect: Allow  # the profile, and its model in each Region that it may choose
              Action: bedrock:InvokeModel
              Resource:
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/*.anthropic.claude-*
                - !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/anthropic.claude-*

  ReturnParcels:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Return a result that is too large for an invoke
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [s3:PutObject, s3:PutObjectTagging]
            Resource: !Sub ${Bucket.Arn}/conversations/*/parcels/*

  CallTools:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Number layers, and call the tools that code may call too
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: dynamodb:UpdateItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["conversation#*"]
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource:
              - !GetAtt RetrieveWildfireLayer.Arn
              - !GetAtt RetrieveTrailLayer.Arn
              - !GetAtt RetrieveHotspotLayer.Arn
              - !GetAtt RetrieveHeatmapLayer.Arn
              - !GetAtt RetrieveClosureLayer.Arn
              - !GetAtt RetrieveSmokeLayer.Arn
              - !GetAtt RetrieveSatelliteBase.Arn
              - !GetAtt GenerateMap.Arn
              - !GetAtt ViewMap.Arn
              - !GetAtt RetrieveWayOutLayer.Arn
              - !GetAtt WaysOut.Arn
              - !GetAtt Locate.Arn
              - !GetAtt HazardsNear.Arn
              - !GetAtt HazardsAlongTrail.Arn
              - !GetAtt NearestPlaces.Arn
              - !GetAtt TrailAhead.Arn
              - !GetAtt GetWeather.Arn
              - !GetAtt GetAirQuality.Arn
              - !GetAtt GetAvalanche.Arn

  # ---- Texts in and out ----

  SmsInbound:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sms_inbound
      Handler: functions.sms_inbound.handler
      ReservedConcurrentExecutions: !If [HasNoInboundReserve, !Ref AWS::NoValue, !Ref InboundReserve]
      Timeout: 25
      Environment:
        Variables:
          TRAILTEXT_WEB_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
          TRAILTEXT_QUEUE_URL: !Ref Queue
          TRAILTEXT_CHORES_URL: !Ref Chores
          TRAILTEXT_WATCH_QUEUE_URL: !Ref WatchQueue
          TRAILTEXT_COUNTRIES: !Ref Countries
      Events:
        Topic:
          Type: SNS
          Properties: {Topic: !Ref InboundTopic}
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailedEvents.Arn}
      Policies:
        - !Ref SendTexts
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*", "pairing#*"]
            - Effect: Allow  # STOP and FORGET end a sender's watches
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]
            - Effect: Allow  # and their sharing, of which the other party is told
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["trip#*"]
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#relays"]
            - Effect: Allow  # an OK is recorded at once
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#check-ins"]
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt Queue.Arn, !GetAtt WatchQueue.Arn]
            - Effect: Allow
              Action:
                - sqs:SendMessage
                - sqs:ReceiveMessage
                - sqs:DeleteMessage
                - sqs:ChangeMessageVisibility
                - sqs:GetQueueAttributes
              Resource: !GetAtt Chores.Arn
            - Effect: Allow
              Action: ssm:GetParameters
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_HASH_KEY
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_ALLOWED_NUMBERS

  SmsEvents:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sms_events
      Handler: functions.sms_events.handler
      MemorySize: 512
      Timeout: 25
      Environment:
        Variables:
          TRAILTEXT_WEB_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
      Events:
        Topic:
          Type: SNS
          Properties: {Topic: !Ref DeliveryTopic}
      EventInvokeConfig:
        DestinationConfig:
          OnFailure: {Type: SQS, Destination: !GetAtt FailedEvents.Arn}
      Policies:
        - !Ref SendTexts
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameters
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_HASH_KEY

  Converse:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: model}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-converse
      Handler: functions.converse.handler
      Timeout: 90
      Environment:
        Variables:
          TRAILTEXT_WEB_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
          TRAILTEXT_QUEUE_URL: !Ref Queue
          TRAILTEXT_DEAD_LETTERS_URL: !Ref DeadLetters
          TRAILTEXT_WATCH_QUEUE_URL: !Ref WatchQueue
          TRAILTEXT_BEDROCK: !Ref Bedrock
          TRAILTEXT_MODEL: !Ref Model
          TRAILTEXT_NUMBERS_KEY: !Ref NumbersKeyAlias
      Policies:
        - !Ref CallClaude
        - !Ref SendTexts
        - !Ref ReadConversations
        - !Ref CallTools
        - Statement:
            - Effect: Allow
              Action:
                - sqs:ReceiveMessage
                - sqs:DeleteMessage
                - sqs:ChangeMessageVisibility
                - sqs:GetQueueAttributes
              Resource: !GetAtt Queue.Arn
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: [!GetAtt DeadLetters.Arn, !GetAtt WatchQueue.Arn]
            - Effect: Allow  # one call has to be allowed by one statement
              Action: dynamodb:BatchGetItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*", "standing#*", "trip#*", service]
            - Effect: Allow
              Action: dynamodb:BatchWriteItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: [mcp, "link#*", "pairing#*", "upload#*"]
            - Effect: Allow  # PAIR copies a route, and FORGET erases everything
              Action: [s3:PutObject, s3:PutObjectTagging, s3:DeleteObject]
              Resource: !Sub ${Bucket.Arn}/conversations/*
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["trip#*"]
            - Effect: Allow
              Action: kms:Encrypt
              Resource: !GetAtt NumbersKey.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt RunCode.Arn
                - !GetAtt McpClient.Arn
                - !GetAtt SetWatch.Arn
                - !GetAtt ListWatches.Arn
                - !GetAtt EndWatch.Arn
                - !GetAtt CheckIn.Arn

  Web:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: web}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-web
      Handler: functions.web.handler
      Timeout: 25
      FunctionUrlConfig: {AuthType: NONE}
      Environment:
        Variables:
          TRAILTEXT_INBOUND_TOPIC: !Ref InboundTopic
          TRAILTEXT_DELIVERY_TOPIC: !Ref DeliveryTopic
      Policies:
        - !Ref ReadConversations
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["link#*", "upload#*", "trip#*"]
            - Effect: Allow
              Action: dynamodb:PutItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*"]
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]
              Resource: !Sub ${Bucket.Arn}/conversations/*/route
            - Effect: Allow
              Action: sns:Publish
              Resource:
                - !Ref InboundTopic
                - !Ref DeliveryTopic
            - Effect: Allow
              Action: ssm:GetParameters
              Resource:
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_TWILIO_AUTH_TOKEN
                - !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_TWILIO_SHARED_KEY

  # ---- Schedules ----

  RefreshFeeds:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-refresh_feeds
      Handler: functions.refresh_feeds.handler
      Timeout: 240
      Events:
        Schedule:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes)}
      EventInvokeConfig: {MaximumRetryAttempts: 0}  # the next run is the retry
      Policies: [!Ref UseSources, !Ref ReadFirmsKey]

  CheckWatches:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-check_watches
      Handler: functions.check_watches.handler
      Timeout: 120
      Environment:
        Variables:
          TRAILTEXT_WATCH_QUEUE_URL: !Ref WatchQueue
      Events:
        Schedule:
          Type: Schedule
          Properties: {Schedule: "cron(1/10 * * * ? *)"}
      EventInvokeConfig: {MaximumRetryAttempts: 0}
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]
            - Effect: Allow
              Action: sqs:SendMessage
              Resource: !GetAtt WatchQueue.Arn

  CheckWatchBatch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-check_watch_batch
      Handler: functions.check_watch_batch.handler
      Timeout: 240
      Environment:
        Variables:
          TRAILTEXT_WEB_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
          TRAILTEXT_NUMBERS_KEY: !Ref NumbersKeyAlias
          TRAILTEXT_WATCH_QUEUE_URL: !Ref WatchQueue
      Policies:
        - !Ref SendTexts
        - !Ref UseSources
        - !Ref ReadFirmsKey
        - !Ref ReadConversations
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]
            - Effect: Allow  # where a hiker was last seen, and who follows them
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["trip#*"]
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]  # a watch moves to a newly uploaded route
              Resource: !Sub ${Bucket.Arn}/conversations/*/watches/*
            - Effect: Allow
              Action: kms:Decrypt
              Resource: !GetAtt NumbersKey.Arn
            - Effect: Allow
              Action:
                - sqs:SendMessage
                - sqs:ReceiveMessage
                - sqs:DeleteMessage
                - sqs:ChangeMessageVisibility
                - sqs:GetQueueAttributes
              Resource: !GetAtt WatchQueue.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt RunCode.Arn
                - !GetAtt HazardsNear.Arn  # these two search the places that code has mapped
                - !GetAtt HazardsAlongTrail.Arn

  # ---- Tools ----

  RetrieveWildfireLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_wildfire_layer
      Handler: functions.retrieve_wildfire_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers]

  RetrieveTrailLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_trail_layer
      Handler: functions.retrieve_trail_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers]

  RetrieveWayOutLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_way_out_layer
      Handler: functions.retrieve_way_out_layer.handler
      Policies:
        - !Ref UseSources
        - !Ref ReadNetwork
        - !Ref ReadConversations
        - !Ref QueueLayers
        - !Ref ReadFirmsKey

  RetrieveHotspotLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_hotspot_layer
      Handler: functions.retrieve_hotspot_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers, !Ref ReadFirmsKey]

  RetrieveHeatmapLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_heatmap_layer
      Handler: functions.retrieve_heatmap_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers, !Ref ReadFirmsKey]

  RetrieveClosureLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_closure_layer
      Handler: functions.retrieve_closure_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers]

  RetrieveSmokeLayer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_smoke_layer
      Handler: functions.retrieve_smoke_layer.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref QueueLayers]

  RetrieveSatelliteBase:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_satellite_base
      Handler: functions.retrieve_satellite_base.handler
      Policies: [!Ref QueueLayers]

  GenerateMap:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: map}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-generate_map
      Handler: functions.generate_map.handler
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
      Policies:
        - !Ref UseSources
        - !Ref ReadConversations
        - !Ref QueueLayers
        - Statement:
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*", "link#*"]
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]
              Resource: !Sub ${Bucket.Arn}/conversations/*/maps/*
            - Effect: Allow
              Action: ssm:GetParameters
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_MAPBOX_TOKEN

  ViewMap:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-view_map
      Handler: functions.view_map.handler
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*"]

  Locate:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: map}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-locate
      Handler: functions.locate.handler
      Policies: [!Ref UseSources, !Ref ReadConversations]

  HazardsNear:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-hazards_near
      Handler: functions.hazards_near.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref ReturnParcels, !Ref ReadFirmsKey]

  WaysOut:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-ways_out
      Handler: functions.ways_out.handler
      Policies:
        - !Ref UseSources
        - !Ref ReadNetwork
        - !Ref ReadConversations
        - !Ref ReadFirmsKey

  HazardsAlongTrail:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-hazards_along_trail
      Handler: functions.hazards_along_trail.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref ReturnParcels, !Ref ReadFirmsKey]

  NearestPlaces:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-nearest_places
      Handler: functions.nearest_places.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref ReturnParcels]

  TrailAhead:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: map}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-trail_ahead
      Handler: functions.trail_ahead.handler
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
      Policies:
        - !Ref UseSources
        - !Ref ReadNetwork
        - !Ref ReadConversations
        - !Ref ReturnParcels
        - !Ref ReadFirmsKey
        - Statement:
            - Effect: Allow
              Action: dynamodb:BatchWriteItem
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*", "link#*"]
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]
              Resource: !Sub ${Bucket.Arn}/conversations/*/maps/*

  GetWeather:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_weather
      Handler: functions.get_weather.handler
      Policies: [!Ref UseSources, !Ref ReadConversations, !Ref ReturnParcels]

  GetAirQuality:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_air_quality
      Handler: functions.get_air_quality.handler
      Policies: [!Ref UseSources, !Ref ReadConversations]

  GetAvalanche:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_avalanche
      Handler: functions.get_avalanche.handler
      Policies: [!Ref UseSources, !Ref ReadConversations]

  SetWatch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: geo}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-set_watch
      Handler: functions.set_watch.handler
      Policies:
        - !Ref UseSources
        - !Ref ReadFirmsKey
        - !Ref ReadConversations
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]
              Resource: !Sub ${Bucket.Arn}/conversations/*/watches/*

  ListWatches:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-list_watches
      Handler: functions.list_watches.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:Query
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]

  EndWatch:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-end_watch
      Handler: functions.end_watch.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["watches#*"]

  CheckIn:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: line}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-check_in
      Handler: functions.check_in.handler
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["trip#*", "watches#check-ins"]

  # ---- Code and MCP ----

  # It runs what the model wrote, so it can read no secret, send no text and change no feed.
  RunCode:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: code}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-run_code
      Handler: functions.run_code.handler
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !If [HasNoLinkDomain, !GetAtt WebUrl.FunctionUrl, !Sub "https://${LinkDomain}/"]
          TRAILTEXT_VARIABLES_KEY: !Ref VariablesKeyAlias
          MONTY_BIN: /var/task/bin/monty
      Policies:
        - !Ref ReadConversations
        - !Ref CallTools
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["conversation#*", "link#*", "upstream#*", mcp]
            - Effect: Allow
              Action: s3:GetObject
              Resource:
                - !Sub ${Bucket.Arn}/feeds/*
                - !Sub ${Bucket.Arn}/cache/*
            - Effect: Allow
              Action: [s3:PutObject, s3:PutObjectTagging]
              Resource: !Sub ${Bucket.Arn}/conversations/*
            - Effect: Allow
              Action: s3:DeleteObject
              Resource: !Sub ${Bucket.Arn}/conversations/*/variables/*
            - Effect: Allow
              Action: [kms:GenerateMac, kms:VerifyMac]
              Resource: !GetAtt VariablesKey.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource:
                - !GetAtt AskModel.Arn
                - !GetAtt McpClient.Arn

  AskModel:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: model}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-ask_model
      Handler: functions.ask_model.handler
      Environment:
        Variables:
          TRAILTEXT_BEDROCK: !Ref Bedrock
          TRAILTEXT_SMALL_MODEL: !Ref SmallModel
      Policies:
        - !Ref CallClaude
        - !Ref ReturnParcels
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["standing#*", service]

  McpClient:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: mcp}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-mcp_client
      Handler: functions.mcp_client.handler
      Policies:
        - !Ref ReturnParcels
        - Statement:
            - Effect: Allow
              Action: ssm:GetParameters
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_MCP_TOKEN_*

  McpServer:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, Bundle: mcp}
    Properties:
      FunctionName: !Sub ${AWS::StackName}-mcp_server
      Handler: functions.mcp_server.handler
      FunctionUrlConfig: {AuthType: NONE}  # it checks a bearer token itself
      Policies:
        - !Ref CallTools
        - Statement:
            - Effect: Allow
              Action: s3:GetObject
              Resource: !Sub ${Bucket.Arn}/conversations/mcp/*
            - Effect: Allow
              Action: s3:ListBucket
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: !GetAtt RunCode.Arn
            - Effect: Allow
              Action: ssm:GetParameters
              Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/${AWS::StackName}/TRAILTEXT_MCP_TOKEN

  # ---- Logs, alarms and the dashboard. docs/operations.md says what to do about each alarm ----

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}

  # A feed that was never fetched has no age, and nor has any if the schedule stops.
  # `python -m scripts.feed_alarms` writes these, and the dashboard's graph of ages.
  StaleFireFeedsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-StaleFireFeeds
      AlarmDescription: A list of fires has missed six refreshes
      Namespace: TrailText
      MetricName: StaleFireFeeds
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  StaleOtherFeedsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-StaleOtherFeeds
      AlarmDescription: A feed of hotspots, closures, smoke or a trail has missed several refreshes
      Namespace: TrailText
      MetricName: StaleOtherFeeds
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Minimum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-DeadLetters
      AlarmDescription: A text could not be answered
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  FailedEventsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-FailedEvents
      AlarmDescription: An incoming text or a delivery report could not be handled
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt FailedEvents.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SlowRepliesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-SlowReplies
      AlarmDescription: A text has waited five minutes for its answer
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Queue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 300
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SlowIntakeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-SlowIntake
      AlarmDescription: An emergency reply or a keyword has been put off for two minutes
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{Name: QueueName, Value: !GetAtt Chores.QueueName}]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 120
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  UnreadableRecordsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-UnreadableRecords
      AlarmDescription: A stored record cannot be read
      Namespace: TrailText
      MetricName: UnreadableRecords
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  UndeliveredAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-Undelivered
      AlarmDescription: Carriers reported five messages undelivered in an hour
      Namespace: TrailText
      MetricName: Undelivered
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  TextsRefusedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-TextsRefused
      AlarmDescription: The carrier would not take a reply
      Namespace: TrailText
      MetricName: TextsRefused
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ModelFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-ModelFailures
      AlarmDescription: The rule brain stood in for the model three times in 15 minutes
      Namespace: TrailText
      MetricName: ModelFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  WatchesStoppedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-WatchesStopped
      AlarmDescription: Watches have not been checked for half an hour
      Namespace: TrailText
      MetricName: WatchesDue
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: SampleCount
      Period: 1800
      EvaluationPeriods: 1
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: [!Ref AlarmTopic]

  WatchFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-WatchFailures
      AlarmDescription: Watches failed three times in an hour
      Namespace: TrailText
      MetricName: WatchFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 3
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  AlertsOwedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-AlertsOwed
      AlarmDescription: A fire alert has waited from one check to the next
      Namespace: TrailText
      MetricName: AlertsOwed
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Maximum
      Period: 600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  FunctionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-FunctionErrors
      AlarmDescription: Five invocations crashed or timed out in 15 minutes, in this account
      Namespace: AWS/Lambda
      MetricName: Errors
      Statistic: Sum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ThrottlesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-Throttles
      AlarmDescription: The account has run out of Lambda concurrency
      Namespace: AWS/Lambda
      MetricName: Throttles
      Statistic: Sum
      Period: 900
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  AnswerBudgetAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-AnswerBudget
      AlarmDescription: Half of the day's texts for answers are spent
      Namespace: TrailText
      MetricName: BudgetSpentPercent
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}, {Name: budget, Value: answers}]
      Statistic: Maximum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 50
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  AlertBudgetAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-AlertBudget
      AlarmDescription: Half of the day's texts for alerts are spent
      Namespace: TrailText
      MetricName: BudgetSpentPercent
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}, {Name: budget, Value: alerts}]
      Statistic: Maximum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 50
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  StrangerBudgetAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-StrangerBudget
      AlarmDescription: Half of the day's emergency replies, or other fixed texts, are spent
      Namespace: TrailText
      MetricName: BudgetSpentPercent
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}, {Name: budget, Value: strangers}]
      Statistic: Maximum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 50
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  TextLimitAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-TextLimit
      AlarmDescription: A sender or the whole service has used its texts for the day
      Namespace: TrailText
      MetricName: TextLimitReached
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: 1
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  TokenSpendAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-TokenSpend
      AlarmDescription: The model has used a whole day's tokens in 24 hours
      Namespace: TrailText
      MetricName: Tokens
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 86400
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: !Ref ServiceTokensPerDay
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  MessageSpendAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmName: !Sub ${AWS::StackName}-MessageSpend
      AlarmDescription: The account's spend on SMS and MMS this month has reached your figure
      Metrics:
        - {Id: total, Expression: "SUM([sms, mms])"}
        - Id: sms
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SMSVoice, MetricName: TextMessageMonthlySpend}
            Stat: Maximum
            Period: 3600
        - Id: mms
          ReturnData: false
          MetricStat:
            Metric: {Namespace: AWS/SMSVoice, MetricName: MediaMessageMonthlySpend}
            Stat: Maximum
            Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanOrEqualToThreshold
      Threshold: !Ref MonthlySpendAlarmUsd
      TreatMissingData: ignore
      AlarmActions: [!Ref AlarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"start": "-P1D", "widgets": [
          {"type": "metric", "width": 8, "properties": {
            "title": "Messages", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              ["TrailText", "TextsReceived", "service", "${AWS::StackName}"],
              ["TrailText", "TextsSent", "service", "${AWS::StackName}"],
              ["TrailText", "PicturesSent", "service", "${AWS::StackName}"],
              ["TrailText", "Emergencies", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Answers, by brain", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,brain} MetricName=\"Answers\" service=\"${AWS::StackName}\"', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Stale feeds, and feed age in minutes", "region": "${AWS::Region}", "stat": "Maximum",
            "metrics": [
              ["TrailText", "StaleFireFeeds", "service", "${AWS::StackName}"],
              ["TrailText", "StaleOtherFeeds", "service", "${AWS::StackName}"],
              [{"expression": "SEARCH('{TrailText,service,feed} MetricName=\"FeedAgeMinutes\" service=\"${AWS::StackName}\" NOT feed=trail', 'Maximum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Failures", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              ["TrailText", "IntakeFailures", "service", "${AWS::StackName}"],
              ["TrailText", "UnreadableRecords", "service", "${AWS::StackName}"],
              ["TrailText", "TurnFailures", "service", "${AWS::StackName}"],
              ["TrailText", "ModelFailures", "service", "${AWS::StackName}"],
              ["TrailText", "TextsRefused", "service", "${AWS::StackName}"],
              ["TrailText", "Undelivered", "service", "${AWS::StackName}"],
              ["TrailText", "MalformedEvents", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Deliveries", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,outcome} MetricName=\"Deliveries\" service=\"${AWS::StackName}\"', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Refusals, by cause", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,cause} MetricName=\"RefusalCauses\" service=\"${AWS::StackName}\"', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Texts ignored, by cause", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,cause} MetricName=\"TextsIgnored\" service=\"${AWS::StackName}\"', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Limits reached", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              ["TrailText", "ShortAnswersOnly", "service", "${AWS::StackName}"],
              ["TrailText", "TextLimitReached", "service", "${AWS::StackName}"],
              ["TrailText", "TokenLimitReached", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Budgets, percent spent", "region": "${AWS::Region}", "stat": "Maximum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,budget} MetricName=\"BudgetSpentPercent\" service=\"${AWS::StackName}\"', 'Maximum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Watches", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              ["TrailText", "WatchesDue", "service", "${AWS::StackName}"],
              [{"expression": "SEARCH('{TrailText,service,kind} MetricName=\"AlertsSent\" service=\"${AWS::StackName}\"', 'Sum')"}],
              [{"expression": "SEARCH('{TrailText,service,kind} MetricName=\"CheckInNotices\" service=\"${AWS::StackName}\"', 'Sum')"}],
              ["TrailText", "AlertsOwed", "service", "${AWS::StackName}"],
              ["TrailText", "AlertsHeld", "service", "${AWS::StackName}"],
              ["TrailText", "WatchFailures", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Answers left to the rule brain, by cause", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              [{"expression": "SEARCH('{TrailText,service,cause} MetricName=\"ModelFallbacks\" service=\"${AWS::StackName}\"', 'Sum')"}]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Tokens", "region": "${AWS::Region}", "stat": "Sum",
            "metrics": [
              ["TrailText", "Tokens", "service", "${AWS::StackName}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Spend this month, USD", "region": "${AWS::Region}", "stat": "Maximum",
            "metrics": [
              ["AWS/SMSVoice", "TextMessageMonthlySpend"],
              ["AWS/SMSVoice", "MediaMessageMonthlySpend"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Duration, p95", "region": "${AWS::Region}", "stat": "p95",
            "metrics": [
              ["AWS/Lambda", "Duration", "FunctionName", "${Converse}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${GenerateMap}"],
              ["AWS/Lambda", "Duration", "FunctionName", "${RunCode}"]]}},
          {"type": "metric", "width": 8, "properties": {
            "title": "Queues", "region": "${AWS::Region}", "stat": "Maximum",
            "metrics": [
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Queue.QueueName}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Chores.QueueName}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetters.QueueName}"],
              ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${FailedEvents.QueueName}"]]}}
        ]}

Outputs:
  PhoneNumber:
    Value: !Ref PhoneNumber
  Carrier:
    Value: !Ref Carrier
  InboundTopic:
    Description: The number's two-way channel must be this topic
    Value: !Ref InboundTopic
  ConfigurationSet:
    Value: !Ref DeliveryEvents
  WebUrl:
    Description: The terms, map links and route uploads. Twilio's webhook is twilio/sms under it
    Value: !GetAtt WebUrl.FunctionUrl
  McpUrl:
    Description: Off until the secret TRAILTEXT_MCP_TOKEN exists
    Value: !Sub ${McpServerUrl.FunctionUrl}mcp
  SecretsPath:
    Value: !Sub /${AWS::StackName}/
  Table:
    Value: !Ref Table
  Bucket:
    Value: !Ref Bucket
  DeadLettersUrl:
    Value: !Ref DeadLetters
  FailedEventsUrl:
    Value: !Ref FailedEvents
  LogGroup:
    Value: !Ref Logs
  AlarmTopic:
    Value: !Ref AlarmTopic
  DashboardUrl:
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards/dashboard/${Dashboard}
