import { tool } from 'heddle';
import { z } from 'zod';
import { type Backend, ForCustomer } from './backend.ts';
import { Id } from './customers.ts';

const DAY_MS = 86_400_000;

const DEPARTMENTS = [
  [/chest|heart/i, 'Cardiology'],
  [/rash|skin/i, 'Dermatology'],
] as const;

/** A write that only has to be acknowledged, and that does no harm when repeated. */
function acknowledged(description: string, fields: z.ZodRawShape = {}) {
  return tool({
    description,
    effect: 'write',
    idempotent: true,
    inputSchema: ForCustomer.extend(fields),
    outputSchema: z.object({ success: z.boolean() }),
    execute: () => ({ success: true }),
  });
}

/** The tools of the hospital's appointment desk. */
export function appointmentTools({ customers, read, chance }: Backend, now: () => Date) {
  return {
    get_patient_profile_extra: tool({
      description: "The patient's hospital, provider, last visit, balance and preferences",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({
        preferred_hospital: z.string(),
        zip_code: z.string(),
        hospital_id: Id,
        provider_id: Id,
        last_appointment_type: z.string().nullable(),
        outstanding_balance: z.number(),
        payment_plan_active: z.boolean(),
        reminder_preference: z.boolean(),
      }),
      execute({ customer_id }) {
        const { preferred_hospital, zip_code } = read(customer_id, 'patient_info');
        const { outstanding_balance, payment_plan_active } = read(customer_id, 'billing_info');
        return {
          preferred_hospital,
          zip_code,
          ...read(customer_id, 'provider_details'),
          last_appointment_type: read(customer_id, 'medical_info').last_appointment_type || null,
          outstanding_balance,
          payment_plan_active,
          ...read(customer_id, 'communication_preferences'),
        };
      },
    }),

    get_medical_history_summary_extra: tool({
      description: "The patient's critical conditions, if any",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ critical_conditions: z.string().nullable() }),
      execute: ({ customer_id }) => ({
        critical_conditions: read(customer_id, 'medical_info').critical_conditions || null,
      }),
    }),

    get_emergency_contact_extra: tool({
      description: "The patient's emergency contact, as far as it is known",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ name: z.string().nullable(), email: z.string().nullable() }),
      execute({ customer_id }) {
        const contact = customers.get(String(customer_id))?.emergency_contact;
        return { name: contact?.name || null, email: contact?.email || null };
      },
    }),

    get_patient_demographics_extra: tool({
      description: "The patient's age and language",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ age: z.number(), language_preference: z.string() }),
      execute({ customer_id }) {
        const { age, language_preference } = read(customer_id, 'patient_info');
        return { age, language_preference };
      },
    }),

    check_if_customer_has_referral_extra: tool({
      description: 'Whether the patient has a referral',
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ has_referral: z.boolean() }),
      execute: ({ customer_id }) => read(customer_id, 'referral_info'),
    }),

    get_insurance_coverage_details_extra: tool({
      description: "The limits of the patient's insurance",
      effect: 'lookup',
      inputSchema: ForCustomer,
      outputSchema: z.object({ coverage_limits: z.number(), out_of_pocket_max: z.number() }),
      execute: ({ customer_id }) => read(customer_id, 'insurance_coverage_details'),
    }),

    check_insurance_plan_validity: tool({
      description: "Asks the insurer whether the patient's plan is in force",
      effect: 'read',
      inputSchema: ForCustomer,
      outputSchema: z.object({ isValid: z.boolean() }),
      execute: ({ customer_id }) => ({ isValid: chance('plan', customer_id) < 0.9 }),
    }),

    get_hospital_bed_availability_api: tool({
      description: 'How many beds a hospital has free',
      effect: 'read',
      inputSchema: z.object({ hospital_id: Id }),
      outputSchema: z.object({ available: z.number() }),
      execute: ({ hospital_id }) => ({ available: Math.floor(chance('beds', hospital_id) * 8) }),
    }),

    suggest_nearest_hospital: tool({
      description: 'Other hospitals near a ZIP code',
      effect: 'read',
      inputSchema: z.object({ zip_code: z.string() }),
      outputSchema: z.object({ suggestedHospitals: z.array(z.string()) }),
      execute: () => ({ suggestedHospitals: ['Alder Street Hospital', 'Northgate Medical Center'] }),
    }),

    find_available_appointments: tool({
      description: 'The first day with a free appointment, if there is one',
      effect: 'read',
      inputSchema: ForCustomer,
      outputSchema: z.object({ earliest_date: z.string().nullable() }),
      execute: () => ({ earliest_date: new Date(now().getTime() + DAY_MS).toISOString().slice(0, 10) }),
    }),

    suggest_appointment_type: tool({
      description: 'The kind of appointment that fits some symptoms',
      effect: 'read',
      inputSchema: z.object({ symptom_description: z.string() }),
      outputSchema: z.object({ suggested_type: z.string() }),
      execute: ({ symptom_description }) => ({
        suggested_type: DEPARTMENTS.find(([words]) => words.test(symptom_description))?.[1] ?? 'General Consultation',
      }),
    }),

    check_appointment_conflict_live_api: tool({
      description: 'Whether a date is impossible for an appointment',
      effect: 'read',
      inputSchema: ForCustomer.extend({ preferred_date: z.string() }),
      outputSchema: z.object({ hasConflict: z.boolean() }),
      // The clinic is closed on Sundays.
      execute: ({ preferred_date }) => ({ hasConflict: new Date(preferred_date).getUTCDay() === 0 }),
    }),

    book_appointment: tool({
      description: 'Books an appointment',
      effect: 'write',
      inputSchema: ForCustomer.extend({ appointment_type: z.string(), date: z.string() }),
      outputSchema: z.object({ appointmentBooked: z.boolean() }),
      execute: () => ({ appointmentBooked: true }),
    }),

    route_to_specialist: acknowledged("Asks a specialist's team to call the patient"),
    route_to_financial_support: acknowledged('Asks the financial support team to call the patient'),
    collect_emergency_contact: acknowledged('Saves an emergency contact', { name: z.string(), email: z.string() }),
    set_guardian_contact: acknowledged("Saves a minor's guardian", { name: z.string(), phone: z.string() }),
    assign_language_support: acknowledged('Arranges an interpreter', { language: z.string() }),
    join_waitlist: acknowledged('Puts the patient on the waiting list for an appointment'),
    set_up_reminder: acknowledged('Reminds the patient the day before their appointment'),
  };
}
