# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: book_flight
tools:
  get_customer_frequent_flyer_status_extra:
    returns: { frequent_flyer_status: sample frequent flyer status }
  search_regular_flights:
    returns: { flights: [{ flight_number: F-30, departure_time: 09:30, fare: 95 }] }
  get_passport_info_extra: { returns: { passport_number: P-35 } }
  get_customer_payment_method_extra:
    returns: { payment_method: sample payment method }
  create_booking: { returns: { booking_id: B-200, status: sample status } }
  complete_case: { returns: { success: true, reference: R-160 } }
  search_priority_flights:
    returns: { flights: [{ flight_number: F-30, departure_time: 09:30, fare: 95 }] }

scenarios:
  - name: book_flight, when `visa.visa_required`
    tools:
      get_customer_frequent_flyer_status_extra: { returns: { frequent_flyer_status: null } }
      check_visa_requirements: { returns: { visa_required: true } }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle: |-
          Here is what we have from JFK to BOS on Monday, March 15, 2027. Which flight would you like?
          1. F-30 at 09:30, $95.00
      - customer: F-30 at 09:30, $95.00
        heddle:
          - You may need a visa for this trip, so please check before you travel.
          - Shall I book F-30 from JFK to BOS on Monday, March 15, 2027 at 09:30, for $95.00 paid with your sample payment method?
      - customer: yes
        heddle:
          - You're booked on F-30, leaving JFK on Monday, March 15, 2027 at 09:30. Your booking reference is B-200. Have a good trip!
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_regular_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - check_visa_requirements: { origin_airport: JFK, destination_airport: BOS }
        - create_booking: { flight_number: F-30 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_flight, when `passport.passport_number == null`
    tools:
      get_passport_info_extra: { returns: { passport_number: null } }
      save_passport_number: { returns: { saved: true } }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle:
          - As a sample frequent flyer status member, you get the first pick of our seats.
          - |-
            Here is what we have from JFK to BOS on Monday, March 15, 2027. Which flight would you like?
            1. F-30 at 09:30, $95.00
      - customer: F-30 at 09:30, $95.00
        heddle: We don't have your passport on file yet. What is its number?
      - customer: X4410927
        heddle: Shall I book F-30 from JFK to BOS on Monday, March 15, 2027 at 09:30, for $95.00 paid with your sample payment method?
      - customer: yes
        heddle:
          - You're booked on F-30, leaving JFK on Monday, March 15, 2027 at 09:30. Your booking reference is B-200. Have a good trip!
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_priority_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - save_passport_number: { customer_id: 1001, passport_number: X4410927 }
        - create_booking: { flight_number: F-30 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_flight, when the question for flight fails
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle:
          - As a sample frequent flyer status member, you get the first pick of our seats.
          - |-
            Here is what we have from JFK to BOS on Monday, March 15, 2027. Which flight would you like?
            1. F-30 at 09:30, $95.00
      - customer: I don't have it
        heddle:
          - No problem, I haven't booked anything. You're welcome to try another date.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_priority_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_flight, when `size(search.flights) == 0`
    tools:
      search_priority_flights: { returns: { flights: [] } }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle:
          - As a sample frequent flyer status member, you get the first pick of our seats.
          - I'm sorry, we have no seats from JFK to BOS on Monday, March 15, 2027.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_priority_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_flight, when a step fails
    tools:
      search_priority_flights: { fails: The service is unavailable. }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle:
          - As a sample frequent flyer status member, you get the first pick of our seats.
          - I'm sorry, I couldn't make the booking, and you haven't been charged. Please try again later.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_priority_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - complete_case: { customer_id: 1001 }
      outcome: failed
      status: done

  - name: book_flight, when `visa.visa_required` is false
    tools:
      get_customer_frequent_flyer_status_extra: { returns: { frequent_flyer_status: null } }
      check_visa_requirements: { returns: { visa_required: false } }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle: |-
          Here is what we have from JFK to BOS on Monday, March 15, 2027. Which flight would you like?
          1. F-30 at 09:30, $95.00
      - customer: F-30 at 09:30, $95.00
        heddle: Shall I book F-30 from JFK to BOS on Monday, March 15, 2027 at 09:30, for $95.00 paid with your sample payment method?
      - customer: yes
        heddle:
          - You're booked on F-30, leaving JFK on Monday, March 15, 2027 at 09:30. Your booking reference is B-200. Have a good trip!
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_regular_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - check_visa_requirements: { origin_airport: JFK, destination_airport: BOS }
        - create_booking: { flight_number: F-30 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_flight, when `outcome != "handed-off"` is false
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: I want to talk to a person
        heddle: I'm passing you to a colleague, who will reply here.
    expect:
      calls: []
      outcome: handed-off
      status: handed-off
      team: support

  - name: book_flight, when `payment.payment_method == "Points"`
    tools:
      get_customer_payment_method_extra: { returns: { payment_method: Points } }
      create_booking_with_points:
        returns: { booking_id: B-200, status: sample status }
    conversation:
      - heddle: Where are you flying from and to, and on what date?
      - customer: JFK
        heddle: Which airport are you flying to?
      - customer: Boston
        heddle: On what date would you like to leave?
      - customer: 2027-03-15
        heddle:
          - As a sample frequent flyer status member, you get the first pick of our seats.
          - |-
            Here is what we have from JFK to BOS on Monday, March 15, 2027. Which flight would you like?
            1. F-30 at 09:30, $95.00
      - customer: F-30 at 09:30, $95.00
        heddle: Shall I book F-30 from JFK to BOS on Monday, March 15, 2027 at 09:30, for $95.00 paid with your Points?
      - customer: yes
        heddle:
          - You're booked on F-30, leaving JFK on Monday, March 15, 2027 at 09:30. Your booking reference is B-200. Have a good trip!
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - search_priority_flights:
            customer_id: 1001
            origin_airport: JFK
            destination_airport: BOS
            departure_date: 2027-03-15
        - create_booking_with_points: { flight_number: F-30 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done
