import type { SecretWords, SpeltDigits } from '../secret-words.ts';

/** How Spanish names secrets. */
export const spanishSecrets: SecretWords = {
  pin: `nip|numero secreto|codigo (?:de )?(?:verificacion|seguridad|un solo uso)
    |codigo que (?:le|te) (?:hemos enviado|enviamos|envie)`,
  password: 'contrasena|clave (?:de acceso|secreta)|(?<=\\b(?:mi|su|tu|nueva) )clave',
  nationalId: 'nss|(?:numero (?:de |del )?)?(?:la |su )?(?:seguro|seguridad) social',
  cardNumber: '(?:numero|num|digitos) (?:completo )?(?:de )?(?:la |su |tu |mi )?(?:nueva )?tarjeta',
  card: 'tarjeta',
  asks: `cual (?:es|sera|era)|que|introdu(?:zca|ce|cir)|ingres[ae]r?|escrib[ae]|escribir|tecle[ae]|digit[ae]|indi(?:que|ca)(?:me)?
    |diga(?:me)?|dime|decirme|deme|dame|darme|facilit[ae](?:me)?|eli(?:ja|ge)|confirm[ae]r?|repit[ae]|necesito|favor|ahora`,
  asksOther: `por que|donde|cuando|como|quien|nunca|sin|no (?:comparta|escriba|envie)|ultim[oa]s|primer[oa]s|termina
    |regalo|fidelidad`,
  which: 'cual(?! es)|que',
  determiner: 'el|la|un|una|su|tu|mi',
  linking: 'de|del|para|por|en|con|a|al|y|o|que|es|quiere|quieres|desea|aqui|otra',
  sameThing: 'nuev[oa]|actual|anterior|antigu[oa]|complet[oa]|repetid[oa]|confirmacion|personal',

  code: 'codigos?|clave',
  notSecret:
    'postal|promocional|promocion|descuento|reserva|pais|cupon|seguimiento|referencia|producto|pedido|aeropuerto',
  ofWhat: 'del?|para',
  reference:
    'seguimiento|rastreo|pedido|factura|reserva|referencia|paquete|envio|guia|billete|poliza|serie|cliente|clabe',
  number: 'numero|codigo',
  paying: 'tarjetas?|debito|credito|pagar|pague|cobrar|cobre|cargar|cargue',
  otherNumber: 'telefono|movil|numero|pedido|cuenta|tarjeta|enviar|pagar|vuelo|desde',
  phone: 'telefono|movil|celular|mi numero',
  currency: 'dolar|dolares|libras?|yenes|francos|soles|reales|centavos?|centimos?',
  is: 'es|era',
  becomes: 'a|por|sera',
  owner: 'mi|nuestra',
  refersBack: 'es|aqui esta',
  courtesy: 'claro|vale|si|perdon|gracias|creo que',
  retyped: 'a|o|digo|perdon|y',
  or: '[ou](?: quizas)?',
  and: 'y',
  talk: `yo|mi|se|su|tu|te|le|lo|la|el|un|una|eso|esto|esa|esta|otra|otro|nada|algo|es|estoy|ha|he|hay|si|ya|nunca|vale|claro|por|favor
    |listo|hecho|gracias|perdon|hola|adios|que|cual|como|donde|cuando|quien|de|del|para|con|sin|en|y|o|pero|muy|mas|ahora|luego|mejor|vez|quiero
    |necesito|puedo|puede|tengo|recuerdo|acuerdo|olvide|perdi|entiendo|cancelar|cancela|cancele|parar|salir|volver|atras|espere|espera
    |momento|ayuda|ayudar|repita|hablar|cambiar|restablecer|funciona|persona|humano|agente|asesor|alguien`,
  topics: 'contrasena|clave|codigo|tarjeta|cuenta',
  states: 'nueva|misma|correcta|incorrecta|segura|corta|larga|(?:in)?activa|temporal',
  describes: '[a-z]{3,}(?:[ai]d[oa]|ndo|mente)',
};

/** How Spanish spells digits out. */
export const spanishDigits: SpeltDigits = {
  counting: `cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis diecisiete
    dieciocho diecinueve veinte veintiuno veintidos veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho
    veintinueve`,
  tens: 'veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa',
  repeats: { doble: 2 },
};
