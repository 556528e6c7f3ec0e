# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

workflow: withdraw_retirement_funds
tools:
  send_verification_text: { returns: { accepted: true } }
  code_verifier: { returns: { verified: true } }
  check_withdrawal_eligibility_extra: { returns: { isEligible: true, balance: 160 } }

scenarios:
  - name: verify_customer, when `check.verified`
    customerId: 1001
    conversation:
      - heddle: First, let's make sure it's you. What is your mobile number?
      - customer: "+12025550123"
        heddle:
          - If that number matches our records, a text with a six-digit code is on its way.
          - What is the code?
      - customer: "135790"
        heddle:
          - Thank you, you're verified.
          - You have $160.00 available. How much would you like to withdraw?
    expect:
      calls:
        - send_verification_text: { customer_id: 1001, phone_number: "+12025550123" }
        - code_verifier: { customer_id: 1001, phone_number: "+12025550123", code: "703692" }
      status: waiting

  - name: verify_customer, when `customer_id == null`
    tools:
      identify_caller: { returns: sample identify caller }
    conversation:
      - heddle: First, let's make sure it's you. What is your mobile number?
      - customer: "+12025550123"
        heddle:
          - If that number matches our records, a text with a six-digit code is on its way.
          - What is the code?
      - customer: "135790"
        heddle:
          - Thank you, you're verified.
          - You have $160.00 available. How much would you like to withdraw?
    expect:
      calls:
        - identify_caller: { phone_number: "+12025550123" }
        - send_verification_text:
            customer_id: sample identify caller
            phone_number: "+12025550123"
        - code_verifier:
            customer_id: sample identify caller
            phone_number: "+12025550123"
            code: "703692"
      status: waiting

  - name: verify_customer, when `check.verified` is false
    customerId: 1001
    tools:
      code_verifier: { returns: { verified: false } }
    conversation:
      - heddle: First, let's make sure it's you. What is your mobile number?
      - customer: "+12025550123"
        heddle:
          - If that number matches our records, a text with a six-digit code is on its way.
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
          - To keep the account safe, I have to stop after three tries.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - send_verification_text: { customer_id: 1001, phone_number: "+12025550123" }
        - code_verifier: { customer_id: 1001, phone_number: "+12025550123", code: "703692" }
        - code_verifier: { customer_id: 1001, phone_number: "+12025550123", code: "814703" }
        - code_verifier: { customer_id: 1001, phone_number: "+12025550123", code: "925814" }
      outcome: handed-off
      status: handed-off
      team: security

  - name: verify_customer, when a step fails
    customerId: 1001
    tools:
      code_verifier: { fails: The service is unavailable. }
    conversation:
      - heddle: First, let's make sure it's you. What is your mobile number?
      - customer: "+12025550123"
        heddle:
          - If that number matches our records, a text with a six-digit code is on its way.
          - What is the code?
      - customer: "135790"
        heddle:
          - I'm sorry, I can't confirm your identity by text right now.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - send_verification_text: { customer_id: 1001, phone_number: "+12025550123" }
        - code_verifier: { customer_id: 1001, phone_number: "+12025550123", code: "703692" }
      outcome: handed-off
      status: handed-off
      team: security
