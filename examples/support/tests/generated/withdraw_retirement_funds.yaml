# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: withdraw_retirement_funds
tools:
  check_withdrawal_eligibility_extra: { returns: { isEligible: true, balance: 160 } }
  complete_case: { returns: { success: true, reference: R-160 } }

scenarios:
  - name: withdraw_retirement_funds, when a step fails
    tools:
      process_retirement_withdrawal: { fails: The service is unavailable. }
    conversation:
      - heddle: You have $160.00 available. How much would you like to withdraw?
      - customer: "25"
        heddle: Shall I withdraw $25.00 from your retirement account?
      - customer: yes
        heddle:
          - I'm sorry, I couldn't make the withdrawal, and no money has left your account. Please try again later.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - process_retirement_withdrawal: { customer_id: 1001, withdrawal_amount: 25 }
        - complete_case: { customer_id: 1001 }
      outcome: failed
      status: done

  - name: withdraw_retirement_funds, when `outcome != "handed-off"` is false
    conversation:
      - heddle: You have $160.00 available. How much would you like to withdraw?
      - customer: I want to talk to a person
        heddle: I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: support

  - name: withdraw_retirement_funds, when `account.balance <= 0`
    tools:
      check_withdrawal_eligibility_extra: { returns: { isEligible: true, balance: -1 } }
    conversation:
      - heddle:
          - There is no money in your retirement account to withdraw.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: withdraw_retirement_funds, when `!account.isEligible`
    tools:
      check_withdrawal_eligibility_extra: { returns: { isEligible: false, balance: 160 } }
    conversation:
      - heddle:
          - I'm sorry, I can only make withdrawals from a Roth or traditional IRA. For a workplace plan such as a 401(k), your employer's plan administrator can help.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done
