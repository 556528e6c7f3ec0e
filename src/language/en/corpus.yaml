# What English words are read as, when they are the whole answer. It is Tuesday, 9 February 2027, 15:00 UTC.
# `[a, b]` is a doubt between values, and `refuses` holds words that must not be read.
- type: number
  locale: en-US
  reads: { "-3.5": -3.5, "- 12": -12, "1.250": 1.25, three point one four: 3.14, two and a half: 2.5, minus four: -4 }
  refuses: [1½, 2², 1 1/2, 50%, 50-80, "> 50", 50+]
- type: integer
  locale: en-US
  reads: { twenty-one: 21, just one: 1, none: 0, a dozen: 12, "1,000": 1000, my wife and I: 2, "it's 4, thanks": 4 }
  refuses:
    [
      "2.5",
      "1.000",
      221B,
      me and 2,
      4 with me,
      that one,
      the big blue one,
      one way,
      seven thirty,
      ORD-17,
      a few hundred,
    ]
- type: money
  locale: en-US
  reads:
    "1,250.50": 1250.5
    "1.250,50": 1250.5
    "1,250": 1250
    "1.250": [1.25, 1250]
    "10.999": [11, 10999]
    $1.2k: 1200
    twelve hundred: 1200
    a hundred and five bucks: 105
    two thousand five hundred: 2500
    1.5 million: 1500000
    two and a half thousand: 2500
    20 dollars and 5 cents: 20.05
    99 cents: 0.99
    $.50: 0.5
    USD40: 40
    40 usd: 40
    1 250: 1250
    "1,25,000": 125000
    a grand: 1000
    ５０: 50
    €50: other-currency
    $50 CAD: other-currency
    A$250: other-currency
    50 pesos: other-currency
    50p: other-currency
  refuses:
    [
      "-50",
      -$50,
      $-50,
      minus 50,
      50 to 80,
      two fifty,
      over 50,
      $5m,
      "1e5",
      "1,2,3",
      "99999999999999999999",
      half a million,
      50 bitcoin,
      50 all,
    ]
- type: money
  locale: en-IN
  currency: INR
  reads: { Rs.500: 500, rs.75 only: 75, 2 rupees 50 paise: 2.5, ₹2 lakh: 200000 }
- type: currency
  locale: en-US
  reads:
    {
      eur: EUR,
      in pounds please: GBP,
      €: EUR,
      Canadian dollars: CAD,
      dollars: USD,
      ¥: [JPY, CNY],
      Swedish krona: SEK,
      Colombian pesos: COP,
    }
  refuses: [all, XYZ]
- type: date
  locale: en-US
  reads:
    "2027-03-04": "2027-03-04"
    03/04/2027: "2027-03-04"
    25/03/2027: "2027-03-25"
    3/4: "2027-03-04"
    3/4/27: "2027-03-04"
    March 4th, 2027: "2027-03-04"
    March the 4th: "2027-03-04"
    4-Mar-2027: "2027-03-04"
    Apr-20-2027: "2027-04-20"
    the twenty-first of Sept.: "2027-09-21"
    Saturday night 17th April 2027: "2027-04-17"
    Jan 5: "2028-01-05"
    Feb 7: ["2027-02-07", "2028-02-07"]
    tomorrow: "2027-02-10"
    the day after tomorrow: "2027-02-11"
    Friday: "2027-02-12"
    Tuesday: ["2027-02-09", "2027-02-16"]
    this Friday: "2027-02-12"
    next Monday: "2027-02-15"
    next Friday: ["2027-02-12", "2027-02-19"]
    last Friday: "2027-02-05"
    Friday next week: "2027-02-19"
    next week on Friday: "2027-02-19"
    a week from Friday: "2027-02-19"
    Friday 19: "2027-02-19"
    Friday, the 19th: "2027-02-19"
    Friday, March 5: "2027-03-05"
    the 3rd of next month: "2027-03-03"
    next month on the 3rd: "2027-03-03"
    the 30th: "2027-03-30"
    the third: "2027-03-03"
    in two weeks: "2027-02-23"
    3 days ago: "2027-02-06"
    end of the month: "2027-02-28"
  refuses:
    - Monday, March 5
    - "2027-02-30"
    - February 30
    - 13/13/2027
    - Friday 20
    - Friday 19 14:30
    - next week
    - March
    - before Friday
    - the first Monday of March
    - Friday in March
    - Friday week
    - tomorrow week
    - every Friday
    - that Friday
    - 2 days from March 3
    - next year on March 3
- type: date
  locale: en-GB
  reads: { 03/04/2027: "2027-04-03", 3.4.2027: "2027-04-03" }
- type: date
  locale: en
  reads: { 03/04/2027: ["2027-03-04", "2027-04-03"], 04/04/2027: "2027-04-04" }
- type: date
  locale: en-US
  question: When did you lose it?
  reads: { Friday: "2027-02-05", Dec 20: "2026-12-20" }
- type: date
  locale: en-US
  name: date_of_birth
  reads: { 3/4/45: "1945-03-04", 4 March 85: "1985-03-04" }
  refuses: [March 4]
- type: time
  locale: en-US
  reads:
    "18:30": "18:30"
    "07:30": "07:30"
    7pm: "19:00"
    7.30 p.m.: "19:30"
    19h: "19:00"
    "1830": "18:30"
    10 o'clock: "10:00"
    25 to 7 p.m.: "18:35"
    20 past 10: "10:20"
    quarter past ten: "10:15"
    quarter to 1 pm: "12:45"
    half seven in the evening: "19:30"
    seven thirty in the evening: "19:30"
    evening 6:15: "18:15"
    ten oh five am: "10:05"
    ten thirty: "10:30"
    12 am: "00:00"
    noon: "12:00"
    11 at night: "23:00"
    "3:30": ["03:30", "15:30"]
    at 7: ["07:00", "19:00"]
    in 20 minutes: "15:20"
    an hour ago: "14:00"
    4pm (ET): "21:00"
    3pm Tokyo time: "06:00"
  refuses: ["25:00", 13 am, 0 45 pm, after 5pm, 4pm in New York]
- type: phone
  locale: en-US
  reads:
    "2025550143": "2025550143"
    (202) 555-0143: "2025550143"
    202.555.0143: "2025550143"
    1-202-555-0143: "+12025550143"
    +44 (0)20 7946 0958: "+442079460958"
    two oh two double five five oh one forty three: "2025550143"
  refuses: ["202555014", +44 12]
- type: email
  locale: en-US
  reads: { It's Ana.B+x@Example.COM.: Ana.B+x@example.com, kim@example.org.Thanks: kim@example.org }
  refuses: [ana@example, a@b@example.com, Ana Bell, kim .roe@example.org, ana- lopez@example.org, ann lee@example.com]
- type: code
  locale: en-US
  reads: { "it is ⟦code:6:a⟧.": "⟦code:6:a⟧", 012 345: "012345" }
  refuses: ["⟦code:6:a⟧ ⟦code:6:b⟧", "12"]
- type: yes/no
  locale: en-US
  question: Shall I send $50.00 to Dana?
  reads:
    Yes please!: true
    yep, go ahead: true
    Sounds good to me, thanks: true
    no problem: true
    send it: true
    Yes, send $50 to Dana: true
    👍: true
    No thanks: false
    no way: false
    of course not: false
    don't send it: false
    that's not right: false
    No, that's fine: false
  refuses:
    - yes?
    - yeah no
    - maybe
    - I guess so
    - I am not sure
    - yes, later
    - yes, twice
    - yes, $5
    - yes, from Dana
    - yes, to Sam
    - yes if it's free
    - I'm fine
    - fine for now
    - it's fine as it is
    - ok I'll send it
    - ok so
    - ok I have to go
    - ok I will do it myself
    - I'd like a better one
    - yes, I want the details
    - is that right
    - okay…
    - thanks
