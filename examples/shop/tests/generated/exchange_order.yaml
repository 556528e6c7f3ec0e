# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: "1"
verified: true
workflow: exchange_order
tools:
  get_orders:
    returns:
      - id: I-130
        item: sample item
        total: 200
        status: delivered
        date: 2027-03-08

scenarios:
  - name: exchange_order, when exchange fails
    tools:
      get_sizes: { returns: [sample get sizes] }
      exchange: { fails: The service is unavailable. }
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: |-
          Which size would you like?
          1. Size sample get sizes
      - customer: Size sample get sizes
        heddle: Shall I exchange order I-130 (sample item) for size sample get sizes?
      - customer: yes
        heddle: I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - get_sizes: { item: sample item }
        - exchange: { customer_id: "1", order_id: I-130, size: sample get sizes }
      outcome: handed-off
      status: handed-off
      team: support

  - name: exchange_order, when `order == null`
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

  - name: exchange_order, when `size(sizes) == 0`
    tools:
      get_sizes: { returns: [] }
    conversation:
      - heddle: |-
          Which order is it?
          1. sample item, $200.00
      - customer: sample item, $200.00
        heddle: We have no other size of that in stock. You can ask me for a refund instead.
    expect:
      calls:
        - get_sizes: { item: sample item }
      outcome: completed
      status: done
