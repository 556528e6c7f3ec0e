import type { SearchWords } from '../search-words.ts';

/** What search knows of Spanish. */
export const spanishSearch: SearchWords = {
  grammar: `
    ahora al algo algun alguna alguno ante aqui asi aun cada como con cual cuales cuando cuanta cuantas cuanto cuantos de
    del desde donde el ella ellos en entre eres es esa ese eso esta estan estar estas este esto estoy fue ha han hasta hay
    hemos la las le les lo los mas mi mis mucho muy ni nos nuestra nuestro o otra otro para pero por porque que quien se
    ser si sin sobre son soy su sus tal tambien te tengo tenemos tiene tienen ti todavia todo tu tus un una unas uno unos
    usted ustedes y ya yo
    adios bien buen buenas buenos favor gracias hola muchas noches tardes vale
    quiero queria quisiera queremos necesito necesitamos gustaria deseo puedo puede pueden puedes podria podrias posible
    ayuda ayudar ayudarme saber decir decirme dime`,
  borrowed: '',
  common: `
    cliente dar dia hacer hago hoy manana nueva nuevo poner solicitar tiempo usar ver vez duda politica pregunta problema`,
  synonyms: {
    change: 'cambiar actualizar modificar corregir',
    cancel: 'cancelar anular baja',
    book: 'reservar agendar',
    buy: 'comprar',
    refund: 'reembolso devolucion',
    return: 'devolver devuelvo devuelven devolucion',
    order: 'pedido paquete envio entrega',
    track: 'rastrear seguimiento',
    arrive: 'llegar llegue',
    send: 'enviar transferir transferencia mandar',
    pay: 'pagar',
    bill: 'factura',
    price: 'precio coste costo cuesta tarifa comision cobrar',
    money: 'dinero',
    lost: 'perdi perdido extraviado',
    stolen: 'robaron robo',
    block: 'bloquear congelar',
    broken: 'roto danado defectuoso',
    address: 'direccion domicilio',
    phone: 'telefono movil celular',
    password: 'contrasena clave',
    luggage: 'equipaje maleta',
    flight: 'vuelo volar',
    appointment: 'cita consulta',
    doctor: 'medico',
    prescription: 'receta medicamento',
    subscription: 'suscripcion',
    complaint: 'queja reclamacion',
    dispute: 'disputar',
    delete: 'eliminar borrar',
    late: 'retraso',
    warranty: 'garantia',
    birth: 'nacimiento',
    card: 'tarjeta',
    account: 'cuenta',
    balance: 'saldo',
    hours: 'horario abren abierto',
    abroad: 'extranjero internacional',
    child: 'nino hijo',
    pet: 'mascota perro gato',
  },
  wish: '(?:quiero|queria|quisiera|queremos|necesito|necesitamos|gustaria|deseo|puedo|puede|pueden|puedes|podria|podrias|favor|tengo que)',
  refusal: 'no (?:quiero|queremos|necesito|deseo)',
  links: 'y pero porque entonces',
  determiners: 'el la los las un una unos unas mi mis este esta ese esa otro otra nuestro nuestra su',
  afterVerb: 'en al algo',
  compounding: 'de del',
  lightVerbs:
    'hacer tener ver saber pedir solicitar obtener buscar encontrar realizar tramitar consultar usar poner dar ir',
  acts: `
    cancelar anular cambiar modificar actualizar aplazar reservar comprar vender alquilar pagar devolver reemplazar reparar
    ingresar depositar aportar invertir retirar sacar transferir abrir cerrar bloquear desbloquear activar desactivar
    renovar ampliar aumentar reducir reclamar disputar rastrear verificar confirmar descargar imprimir`,
  things: `
    hotel habitacion vuelo tren autobus coche taxi crucero mesa restaurante asiento equipaje pasaporte cuenta saldo tarjeta
    prestamo hipoteca pension seguro recibo impuesto luz gas agua internet suscripcion gimnasio cita receta correo telefono
    contrasena direccion garantia`,
  anything: 'algo alguien articulo producto compra pedido cosa',
  others: 'alguien',
  describing: `
    proximo ultimo actual reciente pendiente urgente barato directo lunes martes miercoles jueves viernes sabado domingo
    dos tres cuatro cinco diez veinte cincuenta cien mil dolar euro peso`,
  describingEnding: /.{3}(?:ad[oa]|ble|os[oa])s?$/,
  pastEnding: /.{3}(?:aron|ieron)$/,
  irregular: {},
  asking: 'donde cuando como cuanto cual',
  why: /\b(?:por|para) ?que\b/,
  howLong: /\bcuanto (?:tiempo|tarda|dura)/,
  duration: /\b(?:segundo|minuto|hora|dia|semana|mes(?:es)?\b|anos?\b|instant|inmediat|hasta)/,
  marks: { question: 'P', answer: 'R' },
};

/** The endings of Spanish verbs and nouns, as they are once a final "s" or "e" is gone. */
export const SPANISH_ENDING =
  /(?<=\p{L}{3})(?:[aei]r(?:l[aeo]|me|se)?|ando|iendo|[ai]d[ao]|acion|aron|ieron|amo?|[ao])$/u;
