import type { SecretWords } from '../secret-words.ts';

/** How Spanish names secrets. */
export const spanishSecrets: SecretWords = {
  pin: `nip|numero secreto|codigo (?:de )?(?:verificacion|seguridad|acceso|un solo uso)
    |codigo que (?:le|te) (?:hemos enviado|enviamos|envie)`,
  password: 'contrasena|clave(?: de acceso| secreta)?',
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
};
