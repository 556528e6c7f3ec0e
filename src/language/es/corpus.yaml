# What Spanish words are read as, when they are the whole answer. The form is that of ../en/corpus.yaml.
- type: integer
  locale: es-ES
  reads: { una: 1, "1.000": 1000, treinta y cinco: 35, solo yo: 1 }
  refuses: [diez por ciento, medio millón]
- type: money
  locale: es-ES
  currency: EUR
  reads:
    "1.250": 1250
    1.250,50 €: 1250.5
    "1,250": [1.25, 1250]
    ",75": 0.75
    mil doscientos cincuenta euros: 1250
    dos millones de euros: 2000000
    veinte euros con cincuenta: 20.5
    cien con cincuenta céntimos: 100.5
    cuarenta con cinco: [40.05, 40.5]
    fifty: 50
    50 dólares: other-currency
  refuses: [más de 50, menos 50]
- type: money
  locale: es-MX
  currency: MXN
  reads: { "$1,250": 1250, 50 pesos: 50, 50 dólares: other-currency }
- type: date
  locale: es-ES
  reads:
    03/04/2027: "2027-04-03"
    el 3 de marzo de 2027: "2027-03-03"
    1 de mayo del año pasado: "2026-05-01"
    mañana: "2027-02-10"
    pasado mañana: "2027-02-11"
    el lunes que viene: "2027-02-15"
    el viernes de la próxima semana: "2027-02-19"
    el 3 del mes que viene: "2027-03-03"
    fin de mes: "2027-02-28"
    hace dos días: "2027-02-07"
    el 15: "2027-02-15"
    dentro de una semana: "2027-02-16"
  refuses: [a media mañana, la víspera del viernes, el lunes trabajo]
- type: time
  locale: es-ES
  reads:
    a las cinco y media de la tarde: "17:30"
    las ocho menos cuarto de la mañana: "07:45"
    a la una de la tarde: "13:00"
    mediodía: "12:00"
    dentro de dos horas: "17:00"
    a las 16:00 hora de México: "22:00"
  refuses: [antes de las cinco]
- type: phone
  locale: es-ES
  reads: { 612 34 56 78: "612345678", 0034 612 345 678: "+34612345678", 612 345 6 setenta y ocho: "612345678" }
- type: yes/no
  locale: es-ES
  question: ¿Envío 50,00 € a Dana?
  reads:
    {
      Sí: true,
      "sí, está bien, gracias": true,
      de acuerdo: true,
      vale: true,
      "no, gracias": false,
      no está bien: false,
      claro que no: false,
    }
  refuses:
    [si es seguro, si no hay comisión, no sé, ya lo tengo, estoy bien así, está bien así, por qué no, "sí, mañana", "y"]
