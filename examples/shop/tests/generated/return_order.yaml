# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: "1"
verified: true
workflow: return_order
tools:
  get_orders:
    returns:
      - id: I-130
        item: sample item
        total: 201
        status: delivered
        date: 2027-03-08
  refund: { returns: { reference: R-160 } }

scenarios:
  - name: return_order, when `!approved` is false
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $201.00
      - customer: sample item, $201.00
        heddle: Why are you sending it back?
      - customer: Sample words
        heddle: Shall I refund $201.00 for order I-130 (sample item)?
      - customer: yes
        heddle: I'm checking with a colleague, and will let you know as soon as I hear back.
      - expert: true
        heddle: Done. Your reference is R-160, and a return label is in your email.
    expect:
      calls:
        - refund: { customer_id: "1", order_id: I-130, reason: Sample words }
      outcome: completed
      status: done
      team: supervisors

  - name: return_order, when `order == null`
    tools:
      get_orders:
        returns:
          - id: I-130
            item: sample item
            total: 200
            status: on its way
            date: 2027-03-08
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: That order is on its way, so I can't take it back.
    expect:
      calls: []
      outcome: completed
      status: done

  - name: return_order, when `order.total > 200` is false
    tools:
      get_orders:
        returns:
          - id: I-130
            item: sample item
            total: 200
            status: delivered
            date: 2027-03-08
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: Why are you sending it back?
      - customer: Sample words
        heddle: Shall I refund $200.00 for order I-130 (sample item)?
      - customer: yes
        heddle: Done. Your reference is R-160, and a return label is in your email.
    expect:
      calls:
        - refund: { customer_id: "1", order_id: I-130, reason: Sample words }
      outcome: completed
      status: done

  - name: return_order, when nobody in supervisors answers in time
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $201.00
      - customer: sample item, $201.00
        heddle: Why are you sending it back?
      - customer: Sample words
        heddle: Shall I refund $201.00 for order I-130 (sample item)?
      - customer: yes
        heddle: I'm checking with a colleague, and will let you know as soon as I hear back.
      - wait: 2 hours
        heddle: I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: support

  - name: return_order, when `!approved`
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $201.00
      - customer: sample item, $201.00
        heddle: Why are you sending it back?
      - customer: Sample words
        heddle: Shall I refund $201.00 for order I-130 (sample item)?
      - customer: yes
        heddle: I'm checking with a colleague, and will let you know as soon as I hear back.
      - expert: false
        heddle: I'm sorry, my supervisor could not approve this refund.
    expect:
      calls: []
      outcome: completed
      status: done
      team: supervisors
