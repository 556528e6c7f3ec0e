# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: "1"
verified: true
workflow: order_status

scenarios:
  - name: order_status, when `order.status == "on its way"`
    tools:
      get_orders:
        returns:
          - id: I-130
            item: sample item
            total: 200
            status: on its way
            date: 2027-03-08
    conversation:
      - heddle: "sample item (I-130): on its way, due on Monday, March 8, 2027."
    expect:
      calls: []
      outcome: completed
      status: done

  - name: order_status, when `order.status == "on its way"` is false
    tools:
      get_orders:
        returns: [{ id: I-130, item: sample item, total: 200, status: refunded, date: 2027-03-08 }]
    conversation:
      - heddle: "sample item (I-130): refunded."
    expect:
      calls: []
      outcome: completed
      status: done

  - name: order_status, when `size(orders) == 0`
    tools:
      get_orders: { returns: [] }
    conversation:
      - heddle: You have no orders with us yet.
    expect:
      calls: []
      outcome: completed
      status: done
