# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

workflow: order_status
tools:
  send_code: { returns: null }
  check_code: { returns: true }
  get_orders:
    returns:
      - id: I-130
        item: sample item
        total: 200
        status: on its way
        date: 2027-03-08

scenarios:
  - name: verify_customer, when `correct`
    customerId: "1"
    conversation:
      - heddle:
          - To be sure it's you, I've asked for a code to be sent to the email address on the account.
          - What is the code?
      - customer: "135790"
        heddle: "sample item (I-130): on its way, due on Monday, March 8, 2027."
    expect:
      calls:
        - send_code: { customer_id: "1" }
        - check_code: { customer_id: "1", code: "703692" }
      outcome: completed
      status: done

  - name: verify_customer, when `code != null` is false
    customerId: "1"
    conversation:
      - heddle:
          - To be sure it's you, I've asked for a code to be sent to the email address on the account.
          - What is the code?
      - customer: I don't have it
        heddle:
          - I've asked for it to be sent again. It may be in your spam folder.
          - What is the code?
      - customer: I don't have it
        heddle:
          - I've asked for it to be sent again. It may be in your spam folder.
          - What is the code?
      - customer: I don't have it
        heddle:
          - I've asked for it to be sent again. It may be in your spam folder.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - send_code: { customer_id: "1" }
        - send_code: { customer_id: "1" }
        - send_code: { customer_id: "1" }
        - send_code: { customer_id: "1" }
      outcome: handed-off
      status: handed-off
      team: support

  - name: verify_customer, when `customer_id == null`
    tools:
      find_customer: { returns: sample find customer }
    conversation:
      - heddle: What is the email address on your account?
      - customer: sam@example.com
        heddle:
          - To be sure it's you, I've asked for a code to be sent to the email address on the account.
          - What is the code?
      - customer: "135790"
        heddle: "sample item (I-130): on its way, due on Monday, March 8, 2027."
    expect:
      calls:
        - find_customer: { email: sam@example.com }
        - send_code: { customer_id: sample find customer }
        - check_code: { customer_id: sample find customer, code: "703692" }
      outcome: completed
      status: done

  - name: verify_customer, when `correct` is false
    customerId: "1"
    tools:
      check_code: { returns: false }
    conversation:
      - heddle:
          - To be sure it's you, I've asked for a code to be sent to the email address on the account.
          - What is the code?
      - customer: "135790"
        heddle:
          - That code doesn't match.
          - What is the code?
      - customer: "135790"
        heddle:
          - That code doesn't match.
          - What is the code?
      - customer: "135790"
        heddle:
          - That code doesn't match.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - send_code: { customer_id: "1" }
        - check_code: { customer_id: "1", code: "703692" }
        - check_code: { customer_id: "1", code: "814703" }
        - check_code: { customer_id: "1", code: "925814" }
      outcome: handed-off
      status: handed-off
      team: support
