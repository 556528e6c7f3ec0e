import type { Role, RoleWords, Words } from '../language.ts';

export const words: Partial<Words> = {
  yes: `si+|sip|claro(?: que si)?|vale|dale|de acuerdo|por supuesto|desde luego|adelante|hazlo|hagalo|confirm(?:o|ado|ar)|acepto|autorizo
    |exact(?:o|amente)|eso es|asi es|afirmativo|venga|orale|como no|sin problema|no hay problema|efectivamente|proced[ae]r?|continu[ae]r?`,
  approval: 'bien|bueno|correct[oa]|perfect[oa]|genial|excelente|estupendo|list[oa]|sirve|conviene',
  no: 'para nada|ahora no|mejor no|claro que no|de ninguna manera|negativo|ni hablar',
  reservation: `pero|aunque|sin embargo|salvo|excepto|solo|siempre que|a menos que|depende|antes|despues|primero|hasta que|luego|mas tarde
    |todavia|aun|mejor|en realidad|quizas?|tal vez|supongo|no (?:lo )?se|esper[ae]|momento|olvid\\w+|qued(?:o|arme)\\w*|otra vez|mitad
    |si (?!por|gracias|claro|senor|quiero|adelante|esta bien|es correcto|confirmo|acepto|de acuerdo|si\\b)\\p{L}+`,
  noConsent:
    'bien asi|^bien,? gracias|^(?:venga )?ya$|estoy bien|ya (?:lo )?(?:tengo|esta)|lo hago yo|^(?:k|y)$|por que',
  formality:
    'datos|detalles|solicitud|todo|esta|estoy|parece|suena|muy|asi|ahora|ya|puedes?|entiendo|entendido|segur[oa]|hacerlo',
  offer: '(?:quieres?|deseas?)(?: que)?',

  courtesy: 'por favor|porfa|(?:muchas |mil )?gracias|muy amable|hola|perdon|disculp[ae]|lo siento|pues|senora?',
  signature: 'enviado desde mi .*|(?:un )?saludos?(?: cordiales)?,?|atentamente,?|el .{5,120} escribio:',
  frame: `yo|mis?|el|la|los|las|lo|le|un|una|es[eao]?|est[eo]|son|sea|ser(?:ia|a)?|de|del|al|en|con|y|que|por|para|entonces|aqui
    |quiero|quisiera|queremos|gustaria|deseo|necesito|prefiero|preferiria|usar?|nuev[oa]`,
  common:
    'tu|sus?|usted|nos|se|tengo|hay|voy|vamos|ir|hacer|ver|algo|alguno|otr[oa]|tambien|hasta|sobre|cerca|o|como|cuando|donde|compre',
  preposition: 'en|por|para',
  determiner: 'el|la|los|las|un|una|mis?|sus?|tu|est[ea]|es[ea]',
  copula: 'es|son|era|sea|ser(?:a|ia)|soy|me llamo|se llama',
  nameJoiner: 'los|las|y',
  naming: 'llamad[oa]|titulad[oa]',
  pointer: 'es[ea] mism[oa]|es[ea]',
  placeholder: '(?:el|la|lo) (?:mism[oa]|de siempre)|cualquiera|(?:ja){2,}|luego|nada|ayuda',

  denial: 'no(?= [\\p{L}\\d])(?! (?:que|mejor|gracias|son|para|a)\\b)|nunca|ni|sin|tampoco|en (?:vez|lugar) de',
  ruledOut: 'no (?:puedo|me (?:va|viene) bien)',
  except: 'excepto|salvo|(?<=tod[oa]s? )menos',
  bound: '(?:mas|menos|antes|despues|mitad) del?|al menos|como (?:maximo|minimo)|entre',
  aside: 'ocupad[oa]|trabajo|estoy fuera|de vacaciones|la ultima vez|pague|gaste',
  share: 'cada|mas',
  condition: '(?<=[a-z\\d] )si(?= [a-z])|siempre que|a menos que',
  contrast: 'pero|sino|porque',
  exchange: 'por',
  again: 'tambien|ademas|otr[oa]|luego',
  change:
    'mejor|en realidad|que sean?|mas bien|sino|cambi\\w+|corri[gj]\\w+|quise decir|queria decir|digo|perdon|deberia ser',
  wrong: 'mal|incorrect[oa]|equivocad[oa]|me equivoque',
  add: 'tambien|ademas|anad\\w+|agreg\\w+|otr[oa]|y una?',
  remove: 'quit\\w+|elimin\\w+|sac[ao]r?',
  all: 'tod[oa]s?',
  both: 'amb[oa]s|l[oa]s dos(?! (?:de|y|menos|en))',
  and: 'y|e',
  or: 'o|u',
  from: 'desde',
  to: 'a|al|hacia|para',
  last: 'ultim[oa]',
  zero: 'sin|ningun[oa]?',

  cancel: 'cancel[ae]\\w*|anul[ae]\\w*',
  retain: 'me (?:l[oa]s? )?quedo|quedarme(?:l[oa]s?)?',
  reason: 'de (?:opinion|idea)|ya no (?:l[oa] )?(?:quiero|necesito)',
  staff: 'humano|persona|agente|alguien|asesora?|operadora?|supervisora?',
  opener: 'tambien|ademas|ahora|primero|mejor|oye',
  wish: 'quiero|quisiera|necesito|me gustaria|como (?:puedo|hago)|puede[sn]?|puedo|podria[sn]?',
  order:
    '(?:envi|mand|pag|reserv|compr|cancel|cambi|actualiz|bloque|busc|consult|habl)(?:a|e|ar)(?:me|le|lo)?|transfiere|devolver|dame|ver',
  unwanted: 'no (?:quiero|necesito) \\w+[aei]r',
  question:
    'cuant[oa]s?|cuando|donde|cual(?:es)?|quien|por que|como(?! no)|que (?:es|pasa|hay)|hay|(?:quiero|quisiera) saber',
  proposal: 'que tal|y si|(?:puedes?|podrias?|podemos|puedo) (?:ser|cambiar|poner|usar|hacer)',
  terms: 'cuanto (?:tiempo|tarda|cuesta)|que pasa|por que|hay',
  own: 'mis?',
  link: 'y(?: luego| tambien)?|pero|luego',
  past: 'fue|perdio|perdiste|ocurrio|paso|compro|hizo',
  lacking: 'no (?:me acuerdo|recuerdo|encuentro|(?:lo |la )?se)|olvide|ni idea',

  minus: 'menos',
  point: 'coma|punto',
  numberJoiner: '(?<=nta )y',
  loneScale: 'mil',
  ordinalSuffix: '[ºª]',
  streetLead: 'calle|c/|avenida|avda|av|paseo|plaza|carrera|camino|apartado',
  unit: 'piso|puerta|depto|departamento|interior',
};

export const roles: Partial<Record<Role, RoleWords>> = {
  origin: { named: 'origen|salida|desde', before: 'de|desde', after: 'a' },
  destination: { named: 'destino|llegada', before: 'a|al|hacia|hasta|para' },
  start: { named: 'inicio|ida|salida|entrada', before: 'desde|del|salgo|salir|ida' },
  end: { named: 'fin|vuelta|regreso', before: 'hasta|al|vuelvo|volver|vuelta|regreso' },
  place: { named: 'ciudad|lugar|donde|provincia|pais|aeropuerto|destino|origen', before: 'en|cerca de' },
  recipient: { named: 'destinatario|beneficiario|quien', before: 'a|para' },
  ownName: { named: '^nombre|(?:su|tu) nombre|llamas?', before: 'soy|me llamo' },
  firstName: { named: '^nombre$' },
  lastName: { named: 'apellidos?' },
  title: { named: 'nombre|titulo', before: 'llamad[oa]' },
  reference: { named: 'numero|referencia|codigo' },
  description: {
    named: 'motivo|razon|descripcion|mensaje|nota|problema|comentarios?|sintomas|por que',
    before: 'porque',
  },
  amount: {
    named: 'importe|monto|precio|cuanto',
    before: '(?:envi|pag|mand|retir)(?:a|e|ar)(?:le)?|transferir|transfiere',
  },
  birth: { named: 'nacimiento|nacio|naciste', before: 'naci' },
  headcount: {
    named: 'personas|pasajeros|billetes|boletos|asientos',
    before: 'para|somos',
    after: 'personas?|pasajeros?|billetes?|boletos?|asientos?|adultos?',
  },
};

export const synonyms = [
  'envio enviar envia envie envies envialo mandar manda transferir transferencia send',
  'cambiar cambio actualizar',
  'pagar pago paga',
  'reservar reserva reservo',
  'amount importe monto cantidad cuanto',
  'date fecha dia',
  'time hora',
  'phone telefono movil celular numero',
  'email correo',
  'name nombre',
  'city ciudad',
  'address direccion',
  'account cuenta',
  'recipient destinatario',
  'code codigo clave verificacion',
];
