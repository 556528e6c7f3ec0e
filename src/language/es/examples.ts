import type { Examples } from '../language.ts';

export const examples: Examples = {
  cancel: [
    '(cancelar|cancela|cancélalo|anular|anúlalo|basta|parar|salir)',
    '(olvídalo|olvídelo|déjalo|déjelo|no importa|ya no quiero|ya no lo quiero)',
    '(he cambiado|cambié) de (opinión|idea)',
  ],
  back: ['(atrás|volver atrás|vuelve atrás|deshacer|la pregunta anterior)'],
  keep: ['(déjalo|déjelo) (así|como estaba|como está)', '(no lo cambies|sin cambios)'],
  person: [
    '(agente|asesor|operador|humano|una persona)',
    '(quiero|necesito|puedo) hablar con (una persona|un agente|alguien|un asesor)',
    '(pásame|páseme|ponme) con (una persona|un agente|un humano)',
  ],
  repeat: ['(repite|repita|puede repetir|puedes repetir|no entiendo|no entendí|cómo dice|qué|mande)'],
  wait: ['(espera|espere|un momento|un segundo|un minuto|todavía no|aún no)', 'déjame (ver|pensar|buscarlo)'],
  patience: ['(espero|esperaré|aquí espero|sin prisa|no hay prisa|hay novedades|sigo esperando|cuánto falta)'],
  none: ['(ninguno|ninguna|ninguno de estos|ninguna de estas|no está en la lista)'],
  more: ['(más|ver más|más opciones|muéstrame más|siguiente)'],
  lacks: [
    '(no me acuerdo|no lo recuerdo|no lo sé|no sé|ni idea|no lo tengo)',
    '(no me ha llegado|no recibí) (el código|nada)',
  ],
  menu: ['(qué puedes hacer|qué más puedes hacer|en qué me puedes ayudar|ayuda|menú)'],
  greeting: ['(hola|buenas|buenos días|buenas tardes|buenas noches|qué tal)'],
  thanks: ['(gracias|muchas gracias|mil gracias|muy amable|gracias por la ayuda)'],
  goodbye: ['(adiós|chao|hasta luego|hasta pronto|eso es todo|nada más)'],
  acknowledgement: ['(entendido|entiendo|ya veo)'],
  other: [
    '(quiero cancelar mi vuelo|cancela mi pedido|quiero enviar dinero a otra persona|es para una persona)',
    '(necesito ayuda con mi factura|cuánto cuesta|dónde está mi pedido|quiero cambiar mi dirección|no me queda bien)',
  ],
};
