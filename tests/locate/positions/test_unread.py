"""Model-written texts: figures that may be a position that we cannot read, and ordinary ones."""

import pytest

from tests.locate.positions.test_written_forms import lines
from trailtext.locate.positions import find_position, find_unread


@pytest.mark.parametrize(
    "figures",
    lines("""
        10T 5253950 619660
        10 T 619 660 5 253 950
        619660 5253950
        -13515700 6012300
        FT 196 539
        FT 1900 5400
        NN 166 712
        47 428 -121 4135
        47, 428, -121, 4135
        47 point 428 by 121 point 4135
        47428 -1214135
        47.428121.4135
        47.428, -121.4l35
        47.428, -12l.4135
        47.428, -121..4135
        47.428, -121,, 4135
        47.428, -121 4135
        4y.428, -121.4135
        47.428N
        -121.4135
        47°25'
        CHHP+6
        84VWCHHP6J
        c23k5xq9
        CN97hk
        ///index.home.raft
    """),
)
@pytest.mark.parametrize("setting", ["{}", "any fires at {}?", "wind {} please", "day 12. aqi {}"])
def test_what_may_be_a_position_is_pointed_out_and_not_half_read(figures, setting):
    text = setting.format(figures)
    assert find_position(text) is None
    assert text[slice(*find_unread(text))] == figures


@pytest.mark.parametrize(
    "text",
    lines("""
        leaving at 0630, back by 1745
        sunrise 0552 sunset 2019
        we left 06.30 and arrive 17.45
        camping at 5400 ft, gained 3,250 today
        we're at 11,480 right now
        up 2450 down 3120 today
        between 9000 and 10500 ft
        made 4500 ft in 3h20m
        call my wife 206-555-0199
        reach me at (509) 555 0142
        +44 7700 900123 is my sat phone
        paid $145.50 and $32.75 in town
        motel was 129.99 plus 14.30 tax
        pack is 32.50, 110.25 spent on food
        back on 8/14/2026 or 8/21
        trip is aug 14-21 2026
        its 2026-08-14 15:00 here
        wx 8/15 8/16 8/17
        my permit number is 48213377
        order 112-4455667-1234567 is late
        did 18.5, 21.2, 24.7 the last three days
        day 112, 2396 down 259 to go
        im at 2440, 18 to go
        fires since 2020 2021 2022
        temps 85 90 95 this week
        aqi was 165 then 180, 210
        pm2.5 reading 155 160
        baro 1013.25 dropping
        radio 146.520
        on road 9030-110
        fires in the last 24 48 72 hours
        sam.jones@example.com
        see www.pcta.org
        47.4280, -121.4135
    """),
)
def test_ordinary_figures_are_left_alone(text):
    assert find_unread(text) is None
