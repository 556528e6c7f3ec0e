# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: "1"
verified: true
workflow: pick_order

scenarios:
  - name: pick_order, when `order.status != "delivered"`
    inputs:
      orders:
        - total: 200
          status: sample status
          date: 2027-03-01
          item: sample item
          id: I-130
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: That order is sample status, so I can't take it back.
    expect:
      calls: []
      outcome: completed
      status: done

  - name: pick_order, when `size(orders) == 0`
    inputs:
      orders: []
    conversation:
      - heddle: You have no orders with us yet.
    expect:
      calls: []
      outcome: completed
      status: done

  - name: pick_order, when the question for order fails
    inputs:
      orders:
        - date: 2027-01-30
    conversation:
      - heddle: I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: support

  - name: pick_order, when neither `order.status != "delivered"` nor `days_between(order.date, today) > 30`
    inputs:
      orders:
        - total: 200
          status: delivered
          date: 2027-03-01
          item: sample item
          id: I-130
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: Is there anything else I can help with?
    expect:
      calls: []
      outcome: completed
      status: done

  - name: pick_order, when `days_between(order.date, today) > 30`
    inputs:
      orders:
        - total: 200
          status: delivered
          date: 2027-01-29
          item: sample item
          id: I-130
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: I'm sorry, that came on Friday, January 29, 2027, and we take things back for 30 days.
    expect:
      calls: []
      outcome: completed
      status: done
