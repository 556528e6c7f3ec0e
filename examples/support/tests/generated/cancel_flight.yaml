# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: cancel_flight
tools:
  get_customer_loyalty_info_extra:
    returns: { loyalty_points: 150, frequent_flyer_status: sample frequent flyer status }
  get_booking_details_extra:
    returns:
      booking_information:
        booking_id: B-200
        amount_paid: 70
        cancellation_allowed: true
        is_refundable: true
        purchased_insurance: true
      stored_payment_method: sample stored payment method
  check_cancellation_blockers: { returns: { status: eligible } }
  calculate_cancellation_fee:
    returns: { booking_id: B-200, amount_paid: 70, cancellation_fee: 105 }
  cancel_flight:
    returns: { booking_id: B-200, cancellation_status: sample cancellation status }
  process_refund:
    returns: { refund_status: sample refund status, refund_amount: 185 }
  complete_case: { returns: { success: true, reference: R-160 } }

scenarios:
  - name: cancel_flight, when `refundable`
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - You paid $70.00. After the cancellation fee, -$35.00 would go back to your sample stored payment method.
          - Shall I cancel booking B-200, for a fee of $105.00?
      - customer: yes
        heddle:
          - Booking B-200 is canceled, and $185.00 is on its way back to your sample stored payment method.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - calculate_cancellation_fee: { customer_id: 1001, booking_id: B-200 }
        - cancel_flight: { booking_id: B-200 }
        - process_refund:
            customer_id: 1001
            booking_id: B-200
            payment_method: sample stored payment method
            cancellation_fee: 105
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `refundable` is false
    tools:
      get_booking_details_extra:
        returns:
          booking_information:
            booking_id: B-200
            amount_paid: 70
            cancellation_allowed: true
            is_refundable: false
            purchased_insurance: false
          stored_payment_method: sample stored payment method
      issue_travel_credit:
        returns: { credit_status: sample credit status, amount_awarded: 160 }
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - You paid $70.00 for a non-refundable fare. After the cancellation fee, you would get -$35.00 as travel credit.
          - Shall I cancel booking B-200, for a fee of $105.00?
      - customer: yes
        heddle:
          - Booking B-200 is canceled, and you have $160.00 in travel credit for your next trip.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - calculate_cancellation_fee: { customer_id: 1001, booking_id: B-200 }
        - cancel_flight: { booking_id: B-200 }
        - issue_travel_credit: { customer_id: 1001, booking_id: B-200, cancellation_fee: 105 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `outcome != "handed-off"` is false
    tools:
      get_booking_details_extra: { fails: The service is unavailable. }
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - I'm sorry, I couldn't finish the cancellation.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: reservations

  - name: cancel_flight, when `blockers.status == "api_failure" || blockers.status == "system_outage"`
    tools:
      check_cancellation_blockers: { returns: { status: system_outage } }
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - I'm sorry, our reservation system isn't answering, so your booking is unchanged. Please try again in a little while.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `!booking.cancellation_allowed`
    tools:
      get_booking_details_extra:
        returns:
          booking_information:
            booking_id: B-200
            amount_paid: 70
            cancellation_allowed: false
            is_refundable: true
            purchased_insurance: true
          stored_payment_method: sample stored payment method
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - I'm sorry, the fare on booking B-200 doesn't allow cancellation, so your ticket still stands.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `loyalty.loyalty_points > 30000`
    tools:
      get_customer_loyalty_info_extra:
        returns: { loyalty_points: 30001, frequent_flyer_status: sample frequent flyer status }
    conversation:
      - heddle:
          - Thank you for flying with us so often. Let me look at your booking.
          - You paid $70.00. After the cancellation fee, -$35.00 would go back to your sample stored payment method.
          - Shall I cancel booking B-200, for a fee of $105.00?
      - customer: yes
        heddle:
          - Booking B-200 is canceled, and $185.00 is on its way back to your sample stored payment method.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - calculate_cancellation_fee: { customer_id: 1001, booking_id: B-200 }
        - cancel_flight: { booking_id: B-200 }
        - process_refund:
            customer_id: 1001
            booking_id: B-200
            payment_method: sample stored payment method
            cancellation_fee: 105
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `blockers.status != "eligible"`
    tools:
      check_cancellation_blockers: { returns: { status: fare_rule_blackout } }
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - I'm sorry, the rules of this fare don't allow a cancellation at the moment. Your booking is unchanged.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: cancel_flight, when `blockers.status == "vendor_lock"`
    tools:
      check_cancellation_blockers: { returns: { status: vendor_lock } }
    conversation:
      - heddle:
          - Thank you for choosing us. Let me look at your booking.
          - This ticket is held by the agency that sold it, so only they can cancel it. Your booking is unchanged.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - check_cancellation_blockers: { booking_id: B-200 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done
