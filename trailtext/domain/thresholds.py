"""The distances and times that decide what a hiker must be told."""

from datetime import timedelta

URGENT_MILES = 5  # a fire, hotspots or a closure this near is told, whatever was asked
CLOSE_MILES = 10  # and so is one this near that lies across a trail
CLOSURE_YIELDS_MILES = 5  # a closure is drawn around its fire, and the fire is the news
DEFAULT_RADIUS_MILES = 50
REACH_MILES = 150  # a place farther than this from the hiker is no likelier than any other
MILES_A_DAY = 30  # how far they may have walked since their last position
GROWTH_IS_NEWS_FOR = timedelta(hours=36)  # a day, and the next day's outline may come late
DATED_AFTER = timedelta(minutes=10)  # after which an answer's own "1h ago" could mislead
