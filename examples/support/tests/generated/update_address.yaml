# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: update_address
tools:
  get_account_type_extra:
    returns:
      account_type: sample account type
      account_name: sample account name
      client_level: sample client level
  validate_address: { returns: { isValid: true } }
  update_address: { returns: { success: true } }
  complete_case: { returns: { success: true, reference: R-160 } }

scenarios:
  - name: update_address, when `account.client_level == "STANDARD"` is false
    conversation:
      - heddle: I have your sample account name here. Is that the account you'd like to change the address on?
      - customer: yes
        heddle: What is your new address? I need the street, city, state, ZIP code and country.
      - customer: 12 Elm Street, Dayton, OH, 45402, USA
        heddle: Shall I change your address to 12 Elm Street, Dayton, OH 45402, USA?
      - customer: yes
        heddle:
          - Your new address is saved.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - validate_address:
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
        - update_address:
            customer_id: 1001
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: update_address, when `validation.isValid` is false
    tools:
      validate_address: { returns: { isValid: false } }
    conversation:
      - heddle: I have your sample account name here. Is that the account you'd like to change the address on?
      - customer: yes
        heddle: What is your new address? I need the street, city, state, ZIP code and country.
      - customer: 12 Elm Street, Dayton, OH, 45402, USA
        heddle:
          - The postal service doesn't recognize that address.
          - What is your new address? I need the street, city, state, ZIP code and country.
      - customer: 12 Elm Street, Dayton, OH, 45402, USA
        heddle:
          - The postal service doesn't recognize that address.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - validate_address:
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
        - validate_address:
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
      outcome: handed-off
      status: handed-off
      team: banking

  - name: update_address, when `account.client_level == "STANDARD"`
    tools:
      get_account_type_extra:
        returns:
          account_type: sample account type
          account_name: sample account name
          client_level: STANDARD
      apply_address_hold: { returns: { success: true, days: 125 } }
    conversation:
      - heddle: I have your sample account name here. Is that the account you'd like to change the address on?
      - customer: yes
        heddle: What is your new address? I need the street, city, state, ZIP code and country.
      - customer: 12 Elm Street, Dayton, OH, 45402, USA
        heddle: Shall I change your address to 12 Elm Street, Dayton, OH 45402, USA?
      - customer: yes
        heddle:
          - Your new address is saved.
          - As a precaution against fraud, we won't mail checks or cards there for the first 125 days.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - validate_address:
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
        - update_address:
            customer_id: 1001
            street: 12 Elm Street
            city: Dayton
            state: OH
            zip_code: "45402"
            country: USA
        - apply_address_hold: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: update_address, when `!confirm_update`
    conversation:
      - heddle: I have your sample account name here. Is that the account you'd like to change the address on?
      - customer: no
        heddle:
          - No problem. I've left that account as it is.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: update_address, when a step fails
    tools:
      get_account_type_extra: { fails: The service is unavailable. }
    conversation:
      - heddle:
          - I'm sorry, I couldn't finish the address change.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: banking
