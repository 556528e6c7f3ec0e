// A small project has too little text to show which words matter, or which mean the same. These lists say so for
// English and Spanish, in lower case and without accents or apostrophes.

const listed = (words: string) => words.trim().split(/\s+/);

/** Words of grammar and courtesy, which name no topic. */
export const ENGLISH_FUNCTION_WORDS: readonly string[] = listed(`
  a about actually after again all already also am an and another any anymore anyone anything anyway are arent as at be
  because been before being both but by can cannot cant could couldnt did didnt do does doesnt doing done dont down each
  else even ever every for from had hadnt has hasnt have havent having he her here hers him his how hows i if im in
  instead into is isnt it its ive just kindly lets like many may maybe me might mine more most much must my myself no nor
  not nothing now of off on once one only onto or other our ours out over own please pls quite rather really same shall
  she should since so some someone something still such than that thats the their them then there theres these they this
  those normally usually though through to too u until up upon us very was wasnt we were werent weve what whats when where wheres whether
  which while who whom whos whose why will with without wont would wouldnt yet you youd youll your youre yours youve
  afternoon bye cheers cool dear evening fine good goodbye great hello hey hi hm hmm morning nice nope oh ok okay sorry
  sure thank thanks um well yeah yep yes
  want wanted wants wanna need needed needs wish try trying tried able possible help tell know let wondering
`);

/** The same in Spanish. */
export const SPANISH_FUNCTION_WORDS: readonly string[] = listed(`
  ahora al algo algun alguna alguno ante aqui asi aun cada como con cual cuales cuando cuanta cuantas cuanto cuantos de
  del desde donde el ella ellos en entre eres es esa ese eso esta estan estar estas este esto estoy fue ha han hasta hay
  hemos la las le les lo los mas mi mis mucho muy ni nos nuestra nuestro o otra otro para pero por porque que quien se
  ser si sin sobre son soy su sus tal tambien te tengo tenemos tiene tienen ti todavia todo tu tus un una unas uno unos
  usted ustedes y ya yo
  adios bien buen buenas buenos favor gracias hola muchas noches tardes vale
  quiero queria quisiera queremos necesito necesitamos gustaria deseo puedo puede pueden puedes podria podrias posible
  ayuda ayudar ayudarme saber decir decirme dime
`);

/** Words that are found in requests of every kind: they tell two workflows apart, but do not bring one up alone. */
export const COMMON_WORDS: readonly string[] = listed(`
  allow ask back come customer day find get give go gone got keep last long look made make new next old put request right say
  see set show start take thing think time today tomorrow use user way week went work year yesterday
  issue policy problem question thought
  two three four five six seven eight nine ten
  cliente dar dia hacer hago hoy manana nueva nuevo poner solicitar tiempo usar ver vez duda politica pregunta problema
`);

/** Words that customers use for one another. The first of each line names the group. */
export const SYNONYMS: readonly (readonly string[])[] = `
  change update modify edit amend alter switch correct reschedule cambiar actualizar modificar corregir
  cancel terminate unsubscribe discontinue cancelar anular baja
  book reserve reservation schedule reservar agendar
  buy bought purchase comprar
  refund reimburse repay reembolso devolucion
  return devolver devuelvo devuelven devolucion
  order parcel package shipment delivery pedido paquete envio entrega
  track status trace rastrear seguimiento
  arrive deliver ship llegar llegue
  send sent transfer wire enviar transferir transferencia mandar
  pay paid payment pagar
  bill invoice factura
  price cost fee charge precio coste costo cuesta tarifa comision cobrar
  money cash funds dinero
  lost lose missing misplaced perdi perdido extraviado
  stolen stole steal theft robaron robo
  block freeze frozen lock bloquear congelar
  broken broke damaged faulty defective cracked roto danado defectuoso
  address direccion domicilio
  phone telephone mobile cellphone telefono movil celular
  password passcode contrasena clave
  login signin logon
  luggage baggage bag suitcase equipaje maleta
  flight fly plane vuelo volar
  appointment visit consultation cita consulta
  doctor physician gp medico
  prescription medication medicine receta medicamento
  subscription membership suscripcion
  complaint complain queja reclamacion
  dispute chargeback contest disputar
  delete remove erase eliminar borrar
  late delay overdue retraso
  warranty guarantee garantia
  birth birthday born nacimiento
  card tarjeta
  account cuenta
  balance saldo
  hours open opening horario abren abierto
  abroad international overseas extranjero internacional
  child children kid nino hijo
  pet dog cat mascota perro gato
`
  .trim()
  .split('\n')
  .map(listed);
