# Reads go to the stand-in back end, with the records of data.json. Writes are only recorded.
customerId: nora_quill_1
verified: true
tools:
  cancel_pending_order: { returns: {} }
  modify_pending_order_address: { returns: {} }
  modify_pending_order_payment: { returns: {} }
  modify_pending_order_items: { returns: { items: [{ price: 145.5 }] } }
  modify_user_address: { returns: {} }
  exchange_delivered_order_items: { returns: {} }
  return_delivered_order_items: { returns: {} }

scenarios:
  - name: A pending order is cancelled for one of two reasons, and refunded to the card
    workflow: cancel_order
    conversation:
      - customer: "#W1000001"
      - customer: ordered by mistake
        heddle: refund $66.00 to your Visa ending 1234
      - customer: yes
        heddle: 5 to 7 business days
    expect:
      calls:
        - get_user_details
        - get_order_details
        - get_order_details
        - get_order_details
        - get_user_details
        - cancel_pending_order: { order_id: "#W1000001", reason: ordered by mistake }

  - name: No other reason cancels an order
    workflow: cancel_order
    conversation:
      - customer: "1"
      - customer: none of these
        heddle: only cancel an order for one of those two reasons
        status: done

  - name: A delivered order cannot be cancelled, and the customer hears what can be done
    workflow: cancel_order
    conversation:
      - customer: "2"
        heddle: it has been delivered. You can return or exchange its items instead
        status: done

  - name: Somebody else's order is never picked
    workflow: cancel_order
    conversation:
      - customer: "#W1000004"
        never: Why are you cancelling
      - customer: none of these
        heddle: only help with the orders on your own account
        status: done

  - name: Two of the same item get a variant each, and a gift card must cover the difference
    workflow: change_items
    conversation:
      - customer: "1"
      - customer: 1, 2 and 3
      - customer: brass
      - customer: red
      - customer: 16 oz
      - customer: the gift card
        heddle: [doesn't cover $79.50, How would you like to pay it?]
      - customer: PayPal
        heddle: [only once, can't be cancelled, anything more to change]
      - customer: yes
        heddle: The extra $79.50 is charged to your PayPal account
    expect:
      calls:
        - get_user_details
        - get_order_details
        - get_order_details
        - get_order_details
        - get_product_details
        - get_product_details
        - get_product_details
        - get_user_details
        - modify_pending_order_items:
            order_id: "#W1000001"
            item_ids: ["1201", "1301", "1301"]
            new_item_ids: ["1202", "1303", "1302"]
            payment_method_id: paypal_13

  - name: An exchange offers what is in stock, cheapest first, and leaves out an item with no replacement
    workflow: exchange_items
    conversation:
      - customer: "2"
      - customer: 1 and 2
        heddle: "1. color: yellow, size: M, $79.00 2. color: green, size: L, $94.50"
        never: $84.00
      - customer: "1"
        heddle: no other Picnic Blanket in stock
      - customer: Visa
        heddle: [The difference of $10.00 is refunded, only one exchange or return]
        never: Blanket
      - customer: yes
        heddle: I've requested the exchange

  - name: With no replacement chosen, nothing is exchanged
    workflow: exchange_items
    conversation:
      - customer: "2"
      - customer: "1"
      - customer: none of these
        heddle: That leaves nothing to replace
        status: done

  - name: A return is refunded only to the method that paid, or to a gift card
    workflow: return_items
    conversation:
      - customer: "2"
      - customer: 1 and 3
        heddle: [Visa ending 1234, gift card ($40.00 left)]
        never: PayPal
      - customer: "2"
        heddle: if an item is missing
      - customer: yes
        heddle: a refund of $101.00 to your gift card

  - name: An order that has not arrived cannot be returned
    workflow: return_items
    conversation:
      - customer: "3"
        heddle: is not delivered yet
        status: done

  - name: An order moves to another payment method, but not to a gift card that is short
    workflow: change_payment
    conversation:
      - customer: "1"
        never: Visa
      - customer: gift card
        heddle: doesn't cover $66.00
      - customer: PayPal
      - customer: yes
        heddle: back on your Visa ending 1234 in 5 to 7 business days

  - name: An address is written as the records have it
    workflow: change_order_address
    conversation:
      - customer: "1"
      - customer: 9 Birch Lane, Suite 12, Austin, Texas 78701, United States
      - customer: yes
    expect:
      calls:
        - get_user_details
        - get_order_details
        - get_order_details
        - get_order_details
        - modify_pending_order_address:
            { address1: 9 Birch Lane, address2: Suite 12, city: Austin, state: TX, zip: "78701", country: USA }

  - name: The only order, item and payment method are not asked for, but are shown
    customerId: theo_marsh_2
    workflow: change_items
    tools:
      get_product_details:
        returns:
          name: Rain Jacket
          variants: { "1105": { item_id: "1105", options: { color: red }, available: true, price: 79 } }
    conversation:
      - customer: "1"
        heddle: ["In order #W1000004", nothing is charged to your gift card ($5.00 left)]
      - customer: no
    expect:
      outcome: cancelled

  - name: A change that the only gift card cannot cover is refused
    customerId: theo_marsh_2
    workflow: change_items
    conversation:
      - customer: "2"
        heddle: that comes to $15.50, which your gift card ($5.00 left) can't cover
        status: done

  - name: Two methods that look alike are told apart by their ids
    customerId: ines_okafor_3
    workflow: change_payment
    conversation:
      - customer: "2"
        heddle: [PayPal account paypal_31, PayPal account paypal_32]

  - name: A gift card gets a cancelled order's money back at once
    customerId: theo_marsh_2
    workflow: cancel_order
    conversation:
      - customer: no longer needed
      - customer: yes
        heddle: $79.00 is back on your gift card, which now has $84.00

  - name: With one payment method, an order cannot be paid another way
    customerId: theo_marsh_2
    workflow: change_payment
    conversation:
      - heddle: your account has no other payment method
        status: done

  - name: The default address changes only after a yes
    workflow: change_account_address
    conversation:
      - customer: 5 Oak St, Albany, ny 12207, U.S.A.
        heddle: Shall I make 5 Oak St, Albany, NY 12207, USA your default address?
      - customer: yes
    expect:
      calls:
        - modify_user_address: { user_id: nora_quill_1, address1: 5 Oak St, address2: "", state: NY, country: USA }

  - name: Both of two equal items are picked by number, though their label has a 2 in it
    customerId: theo_marsh_2
    workflow: return_items
    tools:
      get_order_details:
        returns:
          order_id: "#W1000004"
          status: delivered
          items:
            - { name: Mug, product_id: "1300", item_id: "1304", price: 8, options: { capacity: 2 cups } }
            - { name: Mug, product_id: "1300", item_id: "1304", price: 8, options: { capacity: 2 cups } }
          payment_history: [{ transaction_type: payment, amount: 16, payment_method_id: gift_card_21 }]
    conversation:
      - customer: 1 and 2
        heddle: $16.00 is refunded

  - name: The orders are listed with their tracking numbers
    conversation:
      - customer: Where is my order?
        heddle: ["#W1000001, pending", tracking number 770012345002]
    expect:
      outcome: completed
