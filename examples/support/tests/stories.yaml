# The main stories, written by hand. Look-ups and reads that are not scripted here come from customers.json.
tools:
  send_verification_text: { returns: { accepted: true } }
  complete_case: { returns: { reference: C-1 } }

scenarios:
  - name: A caller is verified, corrects an amount, and withdraws the corrected one
    tools:
      check_withdrawal_eligibility_extra: { returns: { isEligible: true, balance: 4000 } }
      process_retirement_withdrawal: { returns: { remainingBalance: 3250 } }
    conversation:
      - customer: I'd like to take some money out of my IRA
        heddle: What is your mobile number?
      - customer: 202-555-0101
      - customer: 111111
        heddle: That code doesn't match.
        never: $4,000
      - customer: 481516
        heddle: You have $4,000.00 available.
      - customer: $9,000
        heddle: no more than $4,000.00
      - customer: $500
        heddle: Shall I withdraw $500.00
      - customer: Actually, make it $750
        heddle: Shall I withdraw $750.00
      - customer: Yes
        heddle: which leaves $3,250.00
    expect:
      calls:
        - identify_caller
        - send_verification_text: { customer_id: 1001 }
        - code_verifier
        - code_verifier
        - process_retirement_withdrawal: { customer_id: 1001, withdrawal_amount: 750 }
        - complete_case
      outcome: completed

  - name: Three wrong codes reach the security team, and nothing about the account is said
    customerId: 1001
    conversation:
      - customer: I want to pay my hospital bill
      - customer: 202-555-0101
      - customer: 111111
      - customer: 222222
      - customer: 333333
        heddle: I have to stop after three tries
        never: balance
    expect:
      calls: [send_verification_text, code_verifier, code_verifier, code_verifier]
      status: handed-off
      team: security

  - name: A refund that may or may not have been paid is not repeated, and a person is told
    customerId: 1001
    verified: true
    workflow: cancel_flight
    tools:
      check_cancellation_blockers: { returns: { status: eligible } }
      cancel_flight: { returns: { cancellation_status: Success } }
      process_refund: { breaks: The connection was reset }
    conversation:
      - heddle: Shall I cancel booking
      - customer: Yes, go ahead
        never: is on its way back
    expect:
      calls: [check_cancellation_blockers, calculate_cancellation_fee, cancel_flight, process_refund]
      status: handed-off

  - name: A yes that comes an hour late changes no address until the customer is verified again
    customerId: 1004
    verified: true
    workflow: update_address
    tools:
      validate_address: { returns: { isValid: true } }
    conversation:
      - customer: Yes
      - customer: 18 Linden Road, Dayton, OH 45402, USA
        heddle: Shall I change your address to 18 Linden Road
      - wait: 1 hour
      - customer: Yes
        heddle: What is your mobile number?
    expect:
      calls: [validate_address]
      status: waiting
