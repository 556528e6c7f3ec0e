# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: process_payment
tools:
  get_billing_info_extra:
    returns:
      outstanding_balance: 70
      payment_method: Credit Card
      payment_plan_active: true
      insurance_provider: sample insurance provider
      hospital_id: H-145
  check_account_status_extra: { returns: { status: sample status } }
  evaluate_payment_urgency_extra: { returns: { days_overdue: 145, urgency: low } }
  get_insurance_payment_portion: { returns: { financial_assistance_status: true } }
  calculate_late_fee_waiver_eligibility_extra:
    returns: { eligible for waiver: true, waiver_amount: 170 }
  apply_fee_waiver: { returns: { waived: true, waiver_amount: 170 } }
  calculate_patient_responsibility: { returns: { patient_responsibility: 125 } }
  get_wallet_link: { returns: { url: https://example.com/, payment_id: P-140 } }
  check_wallet_payment_status:
    returns: { digital_wallet_payment_success_status: true }
  issue_receipt: { returns: { receipt_sent: true } }
  complete_case: { returns: { success: true, reference: R-160 } }
  initiate_ach_transaction: { returns: { ach_success_status: initiated } }
  run_fraud_check: { returns: { flagged: true } }
  get_hospital_contact_info: { returns: { hotline: "+12025550123" } }

scenarios:
  - name: process_payment, when the customer declines "Shall I set up a plan of {money(monthly_amount)} a month?"
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Digital Wallet
          payment_plan_active: false
          insurance_provider: sample insurance provider
          hospital_id: H-145
      get_insurance_payment_portion: { returns: { financial_assistance_status: false } }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider doesn't cover any of this bill.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Digital Wallet?
      - customer: yes
        heddle:
          - You can pay from your wallet at https://example.com/
          - Take your time. Have you finished paying there?
      - customer: yes
        heddle:
          - Thank you. I've sent you a receipt for $125.00.
          - Would you like a monthly payment plan for future bills?
      - customer: yes
        heddle: How much would you like to pay each month?
      - customer: "25"
        heddle: Shall I set up a plan of $25.00 a month?
      - customer: no
        heddle:
          - No problem, I haven't set up a plan.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - get_wallet_link: { customer_id: 1001 }
        - check_wallet_payment_status: { payment_id: P-140 }
        - issue_receipt: { customer_id: 1001, patient_responsibility_amount: 125 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `currency == "USD"` is false
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Bank Transfer
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
      currency_exchange: { returns: 90 }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: no
        heddle: Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: EUR
        heddle: Shall I take €90.00 by Bank Transfer?
      - customer: yes
        heddle:
          - A bank transfer takes 3 to 5 business days to reach us.
          - Thank you. I've sent you a receipt for €90.00.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - currency_exchange:
            patient_responsibility_amount: 125
            from_currency: USD
            to_currency: EUR
        - initiate_ach_transaction: { customer_id: 1001, patient_responsibility_amount: 90 }
        - issue_receipt: { customer_id: 1001, patient_responsibility_amount: 90 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `!card_check["3ds_success_status"]` is false
    tools:
      evaluate_payment_urgency_extra: { returns: { days_overdue: 145, urgency: high } }
      run_fraud_check: { returns: { flagged: false } }
      initiate_3ds_auth: { returns: { 3ds_success_status: true } }
      process_payment: { returns: { paymentProcessed: true } }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - It is 145 days overdue, so further charges may be added, and we can no longer wait for your insurer.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Credit Card?
      - customer: yes
        heddle:
          - Thank you. I've sent you a receipt for $125.00.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - run_fraud_check: { customer_id: 1001, patient_responsibility_amount: 125 }
        - initiate_3ds_auth: { customer_id: 1001 }
        - process_payment: { customer_id: 1001, patient_responsibility_amount: 125 }
        - issue_receipt: { customer_id: 1001, patient_responsibility_amount: 125 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `outcome != "handed-off"` is false
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Bank Transfer
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
      evaluate_payment_urgency_extra: { returns: { days_overdue: 145, urgency: medium } }
      issue_receipt: { fails: The service is unavailable. }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - It is 145 days overdue.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Bank Transfer?
      - customer: yes
        heddle:
          - A bank transfer takes 3 to 5 business days to reach us.
          - I'm sorry, something went wrong on our side.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - initiate_ach_transaction: { customer_id: 1001, patient_responsibility_amount: 125 }
        - issue_receipt: { customer_id: 1001, patient_responsibility_amount: 125 }
      outcome: handed-off
      status: handed-off
      team: billing

  - name: process_payment, when `fraud.flagged`
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Credit Card?
      - customer: yes
        heddle:
          - I can't put this payment through here, and your card hasn't been charged. Our billing team can take it on +12025550123.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - run_fraud_check: { customer_id: 1001, patient_responsibility_amount: 125 }
        - get_hospital_contact_info: { hospital_id: H-145 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `!proceed_with_payment`
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: no
        heddle:
          - That's fine. I haven't charged you, and you can come back to pay at any time.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `account.status == "suspended"`
    tools:
      check_account_status_extra: { returns: { status: suspended } }
      get_provider_contact_info_api: { returns: { phone: "+12025550123" } }
    conversation:
      - heddle:
          - I'm sorry, I can't take a payment while your account is suspended. Your provider's office can sort that out with you, on +12025550123.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_provider_contact_info_api: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `waiver["eligible for waiver"]` is false
    tools:
      calculate_late_fee_waiver_eligibility_extra:
        returns: { eligible for waiver: false, waiver_amount: 170 }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Credit Card?
      - customer: yes
        heddle:
          - I can't put this payment through here, and your card hasn't been charged. Our billing team can take it on +12025550123.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - run_fraud_check: { customer_id: 1001, patient_responsibility_amount: 125 }
        - get_hospital_contact_info: { hospital_id: H-145 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `billing.outstanding_balance <= 0`
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: -1
          payment_method: Credit Card
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
    conversation:
      - heddle:
          - "Good news: you have nothing to pay."
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `!card_check["3ds_success_status"]`
    tools:
      run_fraud_check: { returns: { flagged: false } }
      initiate_3ds_auth: { returns: { 3ds_success_status: false } }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Credit Card?
      - customer: yes
        heddle:
          - Your bank didn't approve the payment, so your card hasn't been charged. Our billing team can help on 1-800-555-BILL.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - run_fraud_check: { customer_id: 1001, patient_responsibility_amount: 125 }
        - initiate_3ds_auth: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when currency_exchange fails
    tools:
      currency_exchange: { fails: The service is unavailable. }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: EUR
        heddle:
          - I'm sorry, I can't take EUR today, but you can still pay in US dollars.
          - Shall I take $125.00 by Credit Card?
      - customer: yes
        heddle:
          - I can't put this payment through here, and your card hasn't been charged. Our billing team can take it on +12025550123.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - currency_exchange:
            patient_responsibility_amount: 125
            from_currency: USD
            to_currency: EUR
        - run_fraud_check: { customer_id: 1001, patient_responsibility_amount: 125 }
        - get_hospital_contact_info: { hospital_id: H-145 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `!wallet_payment.digital_wallet_payment_success_status`
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Digital Wallet
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
      check_wallet_payment_status:
        returns: { digital_wallet_payment_success_status: false }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Digital Wallet?
      - customer: yes
        heddle:
          - You can pay from your wallet at https://example.com/
          - Take your time. Have you finished paying there?
      - customer: yes
        heddle:
          - That payment hasn't reached us. Our billing team can trace it on 1-800-555-BILL.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - get_wallet_link: { customer_id: 1001 }
        - check_wallet_payment_status: { payment_id: P-140 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `!paid_in_wallet`
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Digital Wallet
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Digital Wallet?
      - customer: yes
        heddle:
          - You can pay from your wallet at https://example.com/
          - Take your time. Have you finished paying there?
      - customer: no
        heddle:
          - That's fine. The link stays open, so you can pay whenever you're ready.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - get_wallet_link: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `transfer.ach_success_status != "initiated"`
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Bank Transfer
          payment_plan_active: true
          insurance_provider: sample insurance provider
          hospital_id: H-145
      initiate_ach_transaction: { returns: { ach_success_status: transient_error } }
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Bank Transfer?
      - customer: yes
        heddle:
          - A bank transfer takes 3 to 5 business days to reach us.
          - The transfer couldn't be started, and no money has moved. Our billing team can help on 1-800-555-BILL.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - initiate_ach_transaction: { customer_id: 1001, patient_responsibility_amount: 125 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: process_payment, when `wants_payment_plan` is false
    tools:
      get_billing_info_extra:
        returns:
          outstanding_balance: 70
          payment_method: Digital Wallet
          payment_plan_active: false
          insurance_provider: sample insurance provider
          hospital_id: H-145
    conversation:
      - heddle:
          - Your balance is $70.00.
          - sample insurance provider will cover part of it.
          - I can waive your late fee of $170.00. Shall I do that?
      - customer: yes
        heddle:
          - The late fee is waived.
          - Your share comes to $125.00. Would you like to pay it now?
      - customer: yes
        heddle: "Which currency would you like to pay in: US dollars, or another?"
      - customer: USD
        heddle: Shall I take $125.00 by Digital Wallet?
      - customer: yes
        heddle:
          - You can pay from your wallet at https://example.com/
          - Take your time. Have you finished paying there?
      - customer: yes
        heddle:
          - Thank you. I've sent you a receipt for $125.00.
          - Would you like a monthly payment plan for future bills?
      - customer: no
        heddle: If you contact us about this again, quote case R-160.
    expect:
      calls:
        - get_insurance_payment_portion:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - apply_fee_waiver: { customer_id: 1001, waiver_amount: 170 }
        - calculate_patient_responsibility:
            customer_id: 1001
            insurance_provider: sample insurance provider
        - get_wallet_link: { customer_id: 1001 }
        - check_wallet_payment_status: { payment_id: P-140 }
        - issue_receipt: { customer_id: 1001, patient_responsibility_amount: 125 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done
