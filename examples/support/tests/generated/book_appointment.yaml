# Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.

customerId: 1001
verified: true
workflow: book_appointment
tools:
  get_patient_profile_extra:
    returns:
      preferred_hospital: sample preferred hospital
      zip_code: Z-180
      hospital_id: H-145
      provider_id: P-185
      last_appointment_type: sample last appointment type
      outstanding_balance: 70
      payment_plan_active: true
      reminder_preference: true
  get_medical_history_summary_extra: { returns: { critical_conditions: null } }
  get_emergency_contact_extra:
    returns: { name: sample name, email: sam@example.com }
  get_patient_demographics_extra:
    returns: { age: 100, language_preference: sample language preference }
  check_if_customer_has_referral_extra: { returns: { has_referral: true } }
  get_insurance_coverage_details_extra:
    returns: { coverage_limits: 145, out_of_pocket_max: 50 }
  assign_language_support: { returns: { success: true } }
  check_insurance_plan_validity: { returns: { isValid: true } }
  get_hospital_bed_availability_api: { returns: { available: 115 } }
  find_available_appointments: { returns: { earliest_date: 2027-03-08 } }
  suggest_appointment_type: { returns: { suggested_type: sample suggested type } }
  check_appointment_conflict_live_api: { returns: { hasConflict: true } }
  book_appointment: { returns: { appointmentBooked: true } }
  get_provider_contact_info_api: { returns: { phone: "+12025550123" } }
  complete_case: { returns: { success: true, reference: R-160 } }

scenarios:
  - name: book_appointment, when `profile.reminder_preference`
    tools:
      check_appointment_conflict_live_api:
        - returns: { hasConflict: true }
        - returns: { hasConflict: false }
      set_up_reminder: { returns: { success: true } }
    conversation:
      - heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - Your last visit was for sample last appointment type. Is this about the same thing?
      - customer: no
        heddle: In a few words, what would you like the doctor to look at?
      - customer: Sample words
        heddle: What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle: Shall I book your sample suggested type appointment at sample preferred hospital on Monday, March 15, 2027?
      - customer: yes
        heddle:
          - You're booked for Monday, March 15, 2027. If anything changes, call your provider's office on +12025550123.
          - We'll send you a reminder the day before.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
        - suggest_appointment_type: { symptom_description: Sample words }
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - book_appointment:
            customer_id: 1001
            appointment_type: sample suggested type
            date: 2027-03-15
        - get_provider_contact_info_api: { provider_id: P-185 }
        - set_up_reminder: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_appointment, when `profile.reminder_preference` is false
    tools:
      get_patient_profile_extra:
        returns:
          preferred_hospital: sample preferred hospital
          zip_code: Z-180
          hospital_id: H-145
          provider_id: P-185
          last_appointment_type: sample last appointment type
          outstanding_balance: 70
          payment_plan_active: true
          reminder_preference: false
      get_medical_history_summary_extra:
        returns: { critical_conditions: sample critical conditions }
    conversation:
      - heddle:
          - If this is an emergency, please call 911 now.
          - Given your medical history, I can ask a specialist's team to call you today instead. Shall I do that?
      - customer: no
        heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - Your last visit was for sample last appointment type. Is this about the same thing?
      - customer: yes
        heddle:
          - Given your medical history, I've picked our earliest opening.
          - Shall I book your Follow-up appointment at sample preferred hospital on Monday, March 8, 2027?
      - customer: yes
        heddle:
          - You're booked for Monday, March 8, 2027. If anything changes, call your provider's office on +12025550123.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
        - book_appointment:
            customer_id: 1001
            appointment_type: Follow-up
            date: 2027-03-08
        - get_provider_contact_info_api: { provider_id: P-185 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_appointment, when a step fails
    tools:
      check_insurance_plan_validity: { returns: { isValid: false } }
      find_available_appointments: { fails: The service is unavailable. }
    conversation:
      - heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: no
        heddle:
          - I couldn't confirm your insurance, so please bring your card to the visit.
          - I'm sorry, something went wrong on our side.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
      outcome: handed-off
      status: handed-off
      team: scheduling

  - name: book_appointment, when `!referral.has_referral`
    tools:
      get_patient_demographics_extra: { returns: { age: 100, language_preference: EN } }
      check_if_customer_has_referral_extra: { returns: { has_referral: false } }
    conversation:
      - heddle:
          - I'm sorry, we need a referral before we can book. Your primary care doctor can send us one.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_appointment, when `profile.last_appointment_type != null` is false
    tools:
      get_patient_profile_extra:
        returns:
          preferred_hospital: sample preferred hospital
          zip_code: Z-180
          hospital_id: H-145
          provider_id: P-185
          last_appointment_type: null
          outstanding_balance: 70
          payment_plan_active: true
          reminder_preference: true
      get_patient_demographics_extra:
        returns: { age: 17, language_preference: sample language preference }
      set_guardian_contact: { returns: { success: true } }
    conversation:
      - heddle: As you are under 18, we need to keep a parent or guardian informed. What is their name?
      - customer: Sam Rivera
        heddle: And their phone number?
      - customer: "+12025550123"
        heddle: Shall I save Sam Rivera, +12025550123, as your guardian?
      - customer: yes
        heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - In a few words, what would you like the doctor to look at?
      - customer: Sample words
        heddle: What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - set_guardian_contact: { customer_id: 1001, name: Sam Rivera, phone: "+12025550123" }
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
        - suggest_appointment_type: { symptom_description: Sample words }
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
      outcome: handed-off
      status: handed-off
      team: scheduling

  - name: book_appointment, when `contact.name == null || contact.email == null`
    tools:
      get_emergency_contact_extra: { returns: { name: null, email: sam@example.com } }
      collect_emergency_contact: { returns: { success: true } }
    conversation:
      - heddle: We have no emergency contact for you. What is the name of someone we could reach?
      - customer: Sam Rivera
        heddle: And their email address?
      - customer: sam@example.com
        heddle: Shall I save Sam Rivera, sam@example.com, as your emergency contact?
      - customer: yes
        heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - Your last visit was for sample last appointment type. Is this about the same thing?
      - customer: yes
        heddle: What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - collect_emergency_contact:
            customer_id: 1001
            name: Sam Rivera
            email: sam@example.com
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
      outcome: handed-off
      status: handed-off
      team: scheduling

  - name: book_appointment, when `openings.earliest_date == null`
    tools:
      find_available_appointments: { returns: { earliest_date: null } }
      join_waitlist: { returns: { success: true } }
    conversation:
      - heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - We have no free appointments at the moment. Shall I put you on the waiting list?
      - customer: yes
        heddle:
          - You're on the list, and we'll call as soon as a time opens up.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - find_available_appointments: { customer_id: 1001 }
        - join_waitlist: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done

  - name: book_appointment, when `beds.available == 0`
    tools:
      get_hospital_bed_availability_api: { returns: { available: 0 } }
      suggest_nearest_hospital:
        returns: { suggestedHospitals: [sample suggested hospitals] }
    conversation:
      - heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Your insurance covers up to $145.00 for a visit. Anything above that would be yours to pay.
          - sample preferred hospital has no free beds at the moment. If you need to stay overnight, the nearest are sample suggested hospitals.
          - Your last visit was for sample last appointment type. Is this about the same thing?
      - customer: yes
        heddle: What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - What date would suit you?
      - customer: 2027-03-15
        heddle:
          - I'm sorry, we have nothing free on that day.
          - I'm passing you to a colleague, who will reply here.
    expect:
      calls:
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - check_insurance_plan_validity: { customer_id: 1001 }
        - get_hospital_bed_availability_api: { hospital_id: H-145 }
        - suggest_nearest_hospital: { zip_code: Z-180 }
        - find_available_appointments: { customer_id: 1001 }
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
        - check_appointment_conflict_live_api:
            customer_id: 1001
            preferred_date: 2027-03-15
      outcome: handed-off
      status: handed-off
      team: scheduling

  - name: book_appointment, when `profile.outstanding_balance > 1000 && !profile.payment_plan_active`
    tools:
      get_patient_profile_extra:
        returns:
          preferred_hospital: sample preferred hospital
          zip_code: Z-180
          hospital_id: H-145
          provider_id: P-185
          last_appointment_type: sample last appointment type
          outstanding_balance: 1001
          payment_plan_active: false
          reminder_preference: true
      route_to_financial_support: { returns: { success: true } }
    conversation:
      - heddle: Shall I arrange an interpreter for your visits, free of charge?
      - customer: yes
        heddle:
          - An interpreter will be there for you.
          - Before I can book, we need to agree on a plan for your balance of $1,001.00. Shall I ask our financial support team to call you?
      - customer: yes
        heddle:
          - They will call you within one business day, and can book your visit too.
          - If you contact us about this again, quote case R-160.
    expect:
      calls:
        - assign_language_support: { customer_id: 1001, language: sample language preference }
        - route_to_financial_support: { customer_id: 1001 }
        - complete_case: { customer_id: 1001 }
      outcome: completed
      status: done
