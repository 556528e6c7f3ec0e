customerId: kim_1
verified: true
now: 2027-03-01T12:00:00Z # 7:00 in New York
tools:
  get_user_details:
    returns:
      membership: regular
      reservations: [PLAIN1, FRESH2, INSUR3, BASIC4, FLOWN5, CANCL6, DELAY7]
      payment_methods:
        visa: { source: credit_card, id: visa, brand: visa, last_four: "4242" }
        gift: { source: gift_card, id: gift, amount: 60 }
        big: { source: certificate, id: big, amount: 250 }
        small: { source: certificate, id: small, amount: 100 }
  get_reservation_details:
    - when: { reservation_id: PLAIN1 }
      returns: &plain
        reservation_id: PLAIN1
        origin: BOS
        destination: ORD
        flight_type: round_trip
        cabin: economy
        flights:
          - &out { flight_number: KA1, origin: BOS, destination: ORD, date: 2027-03-10, price: 100 }
          - &back { flight_number: KA2, origin: ORD, destination: BOS, date: 2027-03-12, price: 100 }
        passengers:
          - { first_name: Kim, last_name: Ross, dob: 1980-02-03 }
          - { first_name: Lee, last_name: Ross, dob: 1982-04-05 }
        payment_history: [{ payment_id: visa, amount: 400 }]
        created_at: 2027-02-28T06:59:00
        total_baggages: 1
        nonfree_baggages: 0
        insurance: "no"
    - when: { reservation_id: FRESH2 }
      returns: { <<: *plain, reservation_id: FRESH2, created_at: 2027-02-28T07:01:00 }
    - when: { reservation_id: INSUR3 }
      returns: { <<: *plain, reservation_id: INSUR3, insurance: "yes" }
    - when: { reservation_id: BASIC4 }
      returns: { <<: *plain, reservation_id: BASIC4, cabin: basic_economy }
    - when: { reservation_id: FLOWN5 }
      returns: { <<: *plain, reservation_id: FLOWN5, flights: [{ <<: *out, date: 2027-02-28 }, *back] }
    - when: { reservation_id: CANCL6 }
      returns: { <<: *plain, reservation_id: CANCL6, flights: [{ <<: *out, date: 2027-03-02 }, *back] }
    - when: { reservation_id: DELAY7 }
      returns: { <<: *plain, reservation_id: DELAY7, cabin: business, flights: [{ <<: *out, date: 2027-03-01 }, *back] }
  get_flight_status:
    - { when: { date: 2027-02-28 }, returns: landed }
    - { when: { date: 2027-03-01 }, returns: delayed }
    - { when: { date: 2027-03-02 }, returns: cancelled }
    - { when: { date: 2027-03-10 }, returns: available }
    - { when: { date: 2027-03-12 }, returns: available }
  search_direct_flight:
    - when: { date: 2027-03-10 }
      returns:
        - &offer
          flight_number: KA1
          origin: BOS
          destination: ORD
          date: 2027-03-10
          scheduled_departure_time_est: "07:00:00"
          scheduled_arrival_time_est: "09:30:00"
          available_seats: { basic_economy: 9, economy: 9, business: 1 }
          prices: { basic_economy: 70, economy: 120, business: 340 }
    - when: { date: 2027-03-12 }
      returns: [&return { <<: *offer, flight_number: KA2, origin: ORD, destination: BOS, date: 2027-03-12 }]
    - when: { date: 2027-03-13 }
      returns: [{ <<: *return, date: 2027-03-13 }]
  search_onestop_flight: { returns: [] }
  book_reservation: { returns: { reservation_id: NEW123 } }
  cancel_reservation: { returns: {} }
  update_reservation_flights: { returns: {} }
  update_reservation_baggages: { returns: {} }
  update_reservation_passengers: { returns: {} }
  send_certificate: { returns: { id: certificate_9 } }

scenarios:
  - name: A booking that is just under a day old is cancelled for any reason
    workflow: cancel_trip
    conversation:
      - customer: FRESH2
      - { customer: a change of plan, heddle: "Refund: $400.00, to your visa ending in 4242" }
      - { customer: yes, heddle: FRESH2 is cancelled }

  - name: A booking that is just over a day old is refused before a reason is asked for
    workflow: cancel_trip
    conversation:
      - { customer: PLAIN1, heddle: booked over 24 hours ago, never: Why are you cancelling, status: done }

  - name: Insurance covers health
    workflow: cancel_trip
    conversation:
      - customer: INSUR3
      - customer: health
      - { customer: yes, heddle: INSUR3 is cancelled }

  - name: A claim that the airline cancelled is checked
    workflow: cancel_trip
    conversation:
      - customer: INSUR3
      - customer: the airline cancelled a flight
        heddle: [none of the flights on INSUR3 has been cancelled, covers only health and weather]
        status: done

  - name: A trip with a flight that the airline cancelled is refunded
    workflow: cancel_trip
    conversation:
      - customer: CANCL6
      - customer: the airline cancelled a flight
      - { customer: yes, heddle: CANCL6 is cancelled }

  - name: Cancelling after a flight was flown goes to a person, if the customer wants one
    workflow: cancel_trip
    conversation:
      - { customer: FLOWN5, heddle: Shall I transfer you now? }
      - { customer: yes, status: handed-off }

  - name: The customer may put off the transfer
    workflow: cancel_trip
    conversation:
      - customer: FLOWN5
      - { customer: no, heddle: FLOWN5 stays as it is, status: done }

  - name: Another customer's reservation is not even read
    workflow: cancel_trip
    inputs: { reservation_id: OTHER9 }
    conversation: []
    expect: { calls: [get_user_details], status: done }

  - name: Basic economy cannot change flights
    workflow: change_flights
    conversation:
      - { customer: BASIC4, heddle: move it to economy or business first, status: done }

  - name: A kept flight keeps its price
    workflow: change_flights
    conversation:
      - customer: PLAIN1
      - customer: return
      - customer: economy (as now)
      - { customer: March 13, heddle: "2. KA2, nonstop, 7:00 AM to 9:30 AM, 2.5 h, $120.00" }
      - { customer: "2", heddle: That costs $40.00 }
      - customer: "2"
      - { customer: yes, heddle: $40.00 was charged to gift }

  - name: A new cabin in the same change prices the kept flight anew
    workflow: change_flights
    conversation:
      - customer: PLAIN1
      - customer: return
      - customer: basic economy
      - customer: March 13
      - { customer: "2", heddle: You get $120.00 back }
      - customer: "1"
      - { customer: yes, heddle: $120.00 is refunded to your visa }

  - name: The way out cannot move to after the way back
    workflow: change_flights
    conversation:
      - customer: PLAIN1
      - customer: outbound
      - customer: economy (as now)
      - { customer: March 13, heddle: fit the rest of your trip, status: done }

  - name: After the way out is flown, only the way back can change
    workflow: change_flights
    conversation:
      - { customer: FLOWN5, heddle: On which day would you like to fly back?, never: Which cabin }

  - name: The cabin cannot change after a flight was flown
    workflow: change_cabin
    conversation:
      - { customer: FLOWN5, heddle: has already been flown, status: done }

  - name: An upgrade needs a seat for every passenger
    workflow: change_cabin
    conversation:
      - customer: BASIC4
      - { customer: business, heddle: "aren't enough business seats on sale for KA1, KA2", status: done }

  - name: Only bags beyond the allowance are charged, to the one card that covers them
    workflow: add_bags
    conversation:
      - { customer: PLAIN1, heddle: Your free allowance is 2 }
      - { customer: "4", heddle: "That costs $100.00, on your visa" }
      - { customer: yes, heddle: is now 4 }

  - name: Bags cannot be removed
    workflow: add_bags
    conversation:
      - customer: PLAIN1
      - { customer: "0", heddle: not removed, status: done }

  - name: One passenger is changed, and the other stays
    workflow: change_passengers
    conversation:
      - customer: PLAIN1
      - customer: Lee
      - customer: Lee
      - customer: Park
      - customer: April 5, 1982
      - { customer: yes, heddle: "are now: Kim Ross, born 1980-02-03; Lee Park, born 1982-04-05" }

  - name: A regular member in economy with no insurance gets no compensation
    workflow: compensation
    conversation:
      - { customer: CANCL6, heddle: Your membership is regular, status: done }

  - name: Nothing is paid for a flight that ran as planned
    workflow: compensation
    conversation:
      - { customer: INSUR3, heddle: none of its flights is shown as cancelled or delayed, status: done }

  - name: A delay alone earns nothing
    workflow: compensation
    conversation:
      - customer: DELAY7
      - customer: a delayed flight
      - { customer: keep the trip as it is, heddle: can't offer compensation for the delay, status: done }

  - name: A delay earns $50 a passenger once the trip is cancelled
    workflow: compensation
    conversation:
      - customer: DELAY7
      - customer: a delayed flight
      - customer: cancel the trip
      - customer: another reason
      - { customer: yes, heddle: [DELAY7 is cancelled, a travel certificate of $100.00] }
      - { customer: yes, heddle: "certificate_9, worth $100.00" }

  - name: A booking takes one certificate, and a card that would pay nothing is left out
    workflow: book_trip
    conversation:
      - customer: one way
      - customer: From Boston to Chicago on March 10
      - customer: economy
      - { customer: "6", heddle: one to five passengers }
      - customer: "1"
      - customer: Kim
      - customer: Ross
      - customer: February 3, 1980
      - customer: "2"
      - { customer: yes, heddle: The total is $200.00 }
      - { customer: "3, 4", heddle: at most one certificate }
      - { customer: "1, 3", heddle: $200.00 from big (its other $50.00 is lost), never: from your visa }
      - { customer: yes, heddle: your reservation id is NEW123 }
