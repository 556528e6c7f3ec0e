customerId: "1"
verified: true
now: 2027-03-01T12:00:00Z
tools:
  get_orders:
    returns:
      - { id: A-101, item: Rain jacket, total: 89, status: delivered, date: 2027-02-24 }
      - { id: A-102, item: Tent, total: 420, status: delivered, date: 2027-02-17 }
  refund: { returns: { reference: R-7 } }

scenarios:
  - name: A large refund waits for a supervisor
    conversation:
      - customer: I'd like to return the tent
      - customer: A pole is bent
        heddle: Shall I refund $420.00
      - customer: yes
        status: waiting-for-expert
      - expert: yes
        heddle: Your reference is R-7
    expect:
      calls:
        - refund: { order_id: A-102, reason: A pole is bent }

  - name: A small refund needs no supervisor, and follows a change of mind
    conversation:
      - customer: I want my money back
      - customer: The tent
      - customer: It leaks
      - customer: Sorry, I meant the jacket
        heddle: Shall I refund $89.00
      - customer: yes
    expect:
      calls:
        - refund: { order_id: A-101 }

  - name: Nothing is refunded when the supervisor says no
    conversation:
      - customer: I'd like to return the tent
      - customer: A pole is bent
      - customer: yes
      - expert: no
        heddle: could not approve
    expect:
      calls: []

  - name: Silence is not approval
    conversation:
      - customer: I'd like to return the tent
      - customer: A pole is bent
      - customer: yes
      - wait: 2 hours
        status: handed-off
    expect:
      calls: []

  - name: The 30th day is in time, and the 31st is not
    now: 2027-03-20T12:00:00Z
    tools:
      get_orders:
        returns:
          - { id: A-101, item: Rain jacket, total: 89, status: delivered, date: 2027-02-18 }
          - { id: A-102, item: Tent, total: 420, status: delivered, date: 2027-02-17 }
    conversation:
      - customer: I'd like to return the tent
        heddle: we take things back for 30 days
      - customer: I'd like to return the jacket
        heddle: Why are you sending it back?
