AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: TrailText, an SMS assistant for the backcountry

Parameters:
  PhoneNumber:
    Type: String
    AllowedPattern: ^\+[1-9][0-9]{6,14}$
    Description: The registered number that hikers text, as +18005550100
  Carrier:
    Type: String
    AllowedValues: [aws, sns, twilio]
    Default: aws
  McpServers:
    Type: String
    Default: ""
    Description: Outside MCP servers that code may call, as JSON

Globals:
  Function:
    Runtime: python3.13
    CodeUri: .
    MemorySize: 1769
    Timeout: 60
    Environment:
      Variables:
        TRAILTEXT_TABLE: !Ref Table
        TRAILTEXT_BUCKET: !Ref Bucket
        TRAILTEXT_FUNCTION_PREFIX: !Sub ${AWS::StackName}-
        TRAILTEXT_MCP_SERVERS: !Ref McpServers
        TRAILTEXT_SECRETS_PATH: !Sub /${AWS::StackName}/

Resources:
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
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, ExpirationInDays: 32}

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
            Resource: "*"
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
      VisibilityTimeout: 90
      MessageRetentionPeriod: 86400
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 7  # a backstop: converse gives up, with an apology, before this

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 345600

  VariablesKey:
    Type: AWS::KMS::Key
    Properties:
      KeySpec: HMAC_256
      KeyUsage: GENERATE_VERIFY_MAC

  VariablesKeyAlias:
    Type: AWS::KMS::Alias
    Properties:
      AliasName: !Sub alias/${AWS::StackName}-variables
      TargetKeyId: !Ref VariablesKey

  StatePolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:Query]
            Resource: !GetAtt Table.Arn
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:ListBucket]
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]

  SmsInbound:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sms_inbound
      Handler: functions.sms_inbound.handler
      Policies: [!Ref StatePolicy]
      Timeout: 25
      Environment:
        Variables:
          TRAILTEXT_PHONE_NUMBER: !Ref PhoneNumber
          TRAILTEXT_CARRIER: !Ref Carrier
          TRAILTEXT_CONFIGURATION_SET: !Ref DeliveryEvents
          TRAILTEXT_PUBLIC_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_QUEUE_URL: !Ref Queue
      Events:
        Topic:
          Type: SNS
          Properties: {Topic: !Ref InboundTopic}

  SmsEvents:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-sms_events
      Handler: functions.sms_events.handler
      Policies: [!Ref StatePolicy]
      Timeout: 25
      Environment:
        Variables:
          TRAILTEXT_PHONE_NUMBER: !Ref PhoneNumber
          TRAILTEXT_CARRIER: !Ref Carrier
          TRAILTEXT_CONFIGURATION_SET: !Ref DeliveryEvents
          TRAILTEXT_PUBLIC_URL: !GetAtt WebUrl.FunctionUrl
      Events:
        Topic:
          Type: SNS
          Properties: {Topic: !Ref DeliveryTopic}

  Converse:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-converse
      Handler: functions.converse.handler
      Policies: [!Ref StatePolicy]
      Timeout: 90
      Environment:
        Variables:
          TRAILTEXT_PHONE_NUMBER: !Ref PhoneNumber
          TRAILTEXT_CARRIER: !Ref Carrier
          TRAILTEXT_CONFIGURATION_SET: !Ref DeliveryEvents
          TRAILTEXT_PUBLIC_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_QUEUE_URL: !Ref Queue
          TRAILTEXT_DEAD_LETTERS_URL: !Ref DeadLetters
      Events:
        Texts:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]

  Web:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-web
      Handler: functions.web.handler
      Policies: [!Ref StatePolicy]
      Timeout: 25
      FunctionUrlConfig: {AuthType: NONE}
      Environment:
        Variables:
          TRAILTEXT_INBOUND_TOPIC: !Ref InboundTopic
          TRAILTEXT_DELIVERY_TOPIC: !Ref DeliveryTopic

  RefreshFeeds:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-refresh_feeds
      Handler: functions.refresh_feeds.handler
      Policies: [!Ref StatePolicy]
      Timeout: 240
      Events:
        Schedule:
          Type: Schedule
          Properties: {Schedule: rate(5 minutes)}

  RetrieveWildfireLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_wildfire_layer
      Handler: functions.retrieve_wildfire_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveTrailLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_trail_layer
      Handler: functions.retrieve_trail_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveHotspotLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_hotspot_layer
      Handler: functions.retrieve_hotspot_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveHeatmapLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_heatmap_layer
      Handler: functions.retrieve_heatmap_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveClosureLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_closure_layer
      Handler: functions.retrieve_closure_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveSmokeLayer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_smoke_layer
      Handler: functions.retrieve_smoke_layer.handler
      Policies: [!Ref StatePolicy]

  RetrieveSatelliteBase:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-retrieve_satellite_base
      Handler: functions.retrieve_satellite_base.handler
      Policies: [!Ref StatePolicy]

  GenerateMap:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-generate_map
      Handler: functions.generate_map.handler
      Policies: [!Ref StatePolicy]
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !GetAtt WebUrl.FunctionUrl

  ViewMap:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-view_map
      Handler: functions.view_map.handler
      Policies: [!Ref StatePolicy]

  Locate:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-locate
      Handler: functions.locate.handler
      Policies: [!Ref StatePolicy]

  HazardsNear:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-hazards_near
      Handler: functions.hazards_near.handler
      Policies: [!Ref StatePolicy]

  HazardsAlongTrail:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-hazards_along_trail
      Handler: functions.hazards_along_trail.handler
      Policies: [!Ref StatePolicy]

  NearestPlaces:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-nearest_places
      Handler: functions.nearest_places.handler
      Policies: [!Ref StatePolicy]

  GetWeather:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_weather
      Handler: functions.get_weather.handler
      Policies: [!Ref StatePolicy]

  GetAirQuality:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_air_quality
      Handler: functions.get_air_quality.handler
      Policies: [!Ref StatePolicy]

  GetAvalanche:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-get_avalanche
      Handler: functions.get_avalanche.handler
      Policies: [!Ref StatePolicy]

  RunCode:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-run_code
      Handler: functions.run_code.handler
      Policies: [!Ref StatePolicy]
      Environment:
        Variables:
          TRAILTEXT_PUBLIC_URL: !GetAtt WebUrl.FunctionUrl
          TRAILTEXT_VARIABLES_KEY: !Ref VariablesKeyAlias

  AskModel:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-ask_model
      Handler: functions.ask_model.handler
      Policies: [!Ref StatePolicy]

  McpClient:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-mcp_client
      Handler: functions.mcp_client.handler
      Policies: [!Ref StatePolicy]

  McpServer:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: !Sub ${AWS::StackName}-mcp_server
      Handler: functions.mcp_server.handler
      Policies: [!Ref StatePolicy]
      FunctionUrlConfig: {AuthType: NONE}

Outputs:
  WebUrl:
    Value: !GetAtt WebUrl.FunctionUrl
  InboundTopic:
    Value: !Ref InboundTopic
