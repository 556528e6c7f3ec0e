import type { Language } from './language.ts';

/** Spanish, which is understood beside English where the locale is Spanish. */
export const spanish: Language = {
  tags: {
    yes: `si sip claro claro_que_si vale dale de_acuerdo por_supuesto desde_luego adelante hazlo hagalo confirmo confirmado
      acepto autorizo exacto exactamente eso_es asi_es afirmativo venga va sale orale como_no sin_problema
      no_hay_problema efectivamente`,
    praise: `bien bueno correcto correcta perfecto perfecta genial excelente estupendo listo lista procede proceda proceder
      continua continue continuar confirmar sirve conviene`,
    no: 'no_gracias para_nada ahora_no mejor_no claro_que_no de_ninguna_manera negativo ni_hablar',
    negation: 'nunca nadie ocupado ocupada imposible tampoco ni sin en_vez_de en_lugar_de',
    hedge: `solo_si siempre_que siempre_y_cuando a_menos_que salvo_que con_tal_de depende no_se no_lo_se no_estoy_seguro
      no_estoy_segura ni_idea por_que_no supongo si_no_hay si_es_gratis si_hay si_me si_se si_puedo casi normalmente la_ultima_vez`,
    contrast: 'pero excepto salvo aunque sino sin_embargo',
    fix: 'quise_decir queria_decir quiero_decir digo me_equivoque correccion cambie_de_opinion deberia_ser dije',
    aside: 'mejor en_realidad que_sean que_sea mas_bien',
    change: 'cambia cambiar cambie cambialo cambiala cambielo corrige corregir modifica modificar actualizar actualiza',
    wrong: 'mal incorrecto incorrecta equivocado equivocada',
    bound:
      'mas_de menos_de al_menos como_maximo como_minimo antes antes_de antes_del vispera_de vispera_del despues despues_de despues_del mitad doble mas menos por_ciento',
    other: 'otro otra otros otras diferente distinto distinta luego mas_tarde al_reves',
    maybe: 'quizas quiza tal_vez a_lo_mejor creo creo_que puede_ser probablemente',
    wait: `espera espere esperame espereme un_momento un_momentito un_segundo un_minuto todavia_no aun_no dejame_ver
      dejeme_ver dejame_pensar dejame_revisar dejame_buscar`,
    repeat:
      'repite repita repetir repetirlo repitelo otra_vez no_entiendo no_entendi como_dijo como_dices que_dijiste mande',
    keep: 'dejalo_asi dejelo_asi dejala_asi dejalo_como dejalo_en mantenlo mantengalo como_estaba sin_cambios no_lo_cambies',
    cancel: 'cancelar cancela cancele cancelalo cancelala cancelelo cancelarlo cancelarla anular anula anulalo',
    quit: 'olvidalo olvidelo dejalo dejelo no_importa basta detente parar salir ya_no_quiero',
    none: 'ninguno ninguna ninguno_de ninguna_de nada',
    all: 'todo todos todas ambos ambas los_dos las_dos_cosas',
    greeting: 'hola buenas buenos_dias buenas_tardes buenas_noches buen_dia que_tal como_estas como_esta',
    thanks: 'gracias muchas_gracias mil_gracias agradezco muy_amable',
    goodbye: 'adios chao chau hasta_luego hasta_pronto eso_es_todo nada_mas es_todo nos_vemos',
    request:
      'anterior antigua antiguo bloquear bloquea cerrar activar reclamar queja reembolso devolver eliminar perdi robaron saldo comision limite',
    past: 'fue era pague gaste compre hice hizo ocurrio cobraron',
    filler: `el la los las lo le les un una este esta esto ese esa eso estos estas yo mi mis tu su sus usted nos se es son sea
      ser seria sera estoy de del al en con y que por para por_favor porfa favor pues entonces ahora ya muy asi aqui quiero
      quisiera queremos gustaria deseo necesito prefiero preferiria puede puedes podria tengo parece suena datos detalles
      solicitud entiendo entendido perdon disculpa disculpe lo_siento ayuda hacer hacerlo haga haz vamos voy dame deme
      senor senora seguro segura`,
    everyday: `si_es_posible si_puede_ser tambien solo desde hasta entre sobre unos unas cada nuevo nueva proximo fecha dia dias
      hora noche noches semana mes mensual numero monto importe cantidad dinero factura pago pagar paga enviar envia envie
      enviale envialo enviarle mandar manda mandale transferir transfiere transferencia retirar usar usa pon ponlo reservar
      reserva cita pedido comprar cuenta tarjeta banco billete billetes boleto boletos vuelo volar vuelo viajar viaje salgo
      salida llegar llego llegada volver vuelvo vuelta regreso regresar ir ida somos personas persona mesa habitacion recibi
      recibido llego telefono movil celular codigo correo nombre llamo soy opcion direccion vivo ciudad aeropuerto hijo hija
      madre padre hermano hermana amigo amiga o la_manana la_tarde`,
  },
  sets: {
    article: 'un una',
    determiner: 'el la los las un una mi mis su sus tu este esta ese esa',
    preposition: 'a al de del desde hasta para en con por hacia',
    copula: 'es son era sea sera seria',
    and: 'y con',
    or: 'o',
    minus: 'menos',
    point: 'coma punto',
    ordinalSuffix: 'º ª ro do er',
    asks: 'cual cuales cuanto cuanta cuantos cuantas cuando donde quien',
    auxiliary: '',
    subject: 'quiero necesito quisiera',
    also: 'tambien ademas',
    intent: 'quiere quieres desea deseas gustaria prefiere prefieres',
    title: 'sr sra srta don dona',
    nameJoiner: 'los las',
    option: 'opcion numero',
    last: 'ultimo ultima',
    duration: 'minuto minutos hora horas dia dias noche noches semana semanas mes meses ano anos',
    numbered: 'cuenta pedido tarjeta vuelo factura',
    period: 'semana mes ano',
    generic: 'cuantos cuantas valor',
    person: 'destinatario beneficiario nombre apellido titular quien',
    relative: 'hijo hija madre padre hermano hermana amigo amiga',
    place: 'ciudad origen destino estado provincia pais aeropuerto',
    description: 'motivo razon descripcion describa mensaje nota problema comentario concepto paso explique',
    reference: 'numero referencia codigo',
    birth: 'nacimiento nacio naciste',
    ending: 'hasta al vuelta vuelvo regreso volver fin',
    streetKind: 'calle avenida av avda paseo carrera camino carretera calzada',
    unit: 'piso depto departamento puerta interior',
    self: 'yo',
    possessive: 'mi mis nuestro nuestra',
    demonstrative: 'este esta ese esa eso esto',
    toward: 'a al hacia para',
    away: 'de del desde',
    of: 'de',
    purpose: 'para a al',
    within: 'en',
    by: '',
    modal: 'puedo puede puedes podria',
    please: 'por favor porfa',
    opener: 'y pues ademas',
    standIn: '',
    onDay: '',
    apiece: 'cada',
    many: 'cuantos cuantas',
    pair: 'ambos ambas dos',
    besides: 'tambien',
    absent: 'fuera trabajo',
    pronoun: '',
    imperative: '',
    asked: 'pregunta opciones',
    heard: 'entiendo entendido',
    apology: 'perdon',
    relation: 'antes despues',

    adverb: 'o cada solo unos unas',
    zero: 'sin',
    oh: '',
    bareScale: 'mil',
    dayArticle: 'el del dia',
    group: 'grupo familia',
    pays: 'envia enviar envie enviale manda mandar mandale paga pagar transfiere transferir retirar',
    holds: 'tengo tiene debo debe gano',
    trying: 'pensando',
    paperwork: 'datos detalles ayuda informacion',
    particulars: 'comision importe precio coste total fecha hora direccion numero nombre saldo datos',
    confirms: 'confirma confirme confirmame confirmeme',
    excepting: 'excepto salvo',
    unsettling: '',
    nod: 'vale bueno bien',
    conditional: 'si',
    already: 'ya',
    negator: 'no',
    streetLead: 'calle avenida av avda paseo carrera camino carretera calzada',
    compass: '',
    placeWord: '',
  },
  patterns: {
    introduction: 'soy',
    pause: '(?:dame|deme|espera|espere) (?:un par de|\\w+) (?:segundo|minuto)s?',
    puzzled: 'que|como|perdon',
    lacking: 'olvide|olvidado|ni idea|no (?:l[oa] |me )?(?:se(?! \\w)|recuerdo|acuerdo|tengo)',
    undelivered:
      'no (?:me |lo )?(?:he recibido|recibi|ha llegado|llego|llega)(?: (?:nada|(?:el |ningun )?(?:codigo|mensaje|correo|sms))|(?=\\W*$))|reenvi(?:ar|a|e)(?:me)?(?:lo| el codigo)|(?:otro|nuevo) codigo',
    progress: '(?:hay )?(?:alguna novedad|novedades|noticias)|cuanto falta|sigues? ahi|sigo esperando',
    card: 'tarjeta',
    is: 'es|era',
    refersBack: 'es|aqui esta',
    otherNumber: 'telefono|movil|numero|pedido|cuenta|tarjeta|enviar|pagar|vuelo|desde',
    phone: 'telefono|movil|celular|mi numero',
    headCount: 'para|somos|seremos',
    withdraws: '(?:he cambiado|cambie) de (?:opinion|idea)',
    unwanted: '(?:ya )?no quiero',
    goOn: 'continuar|seguir|hacerlo',
    anyMore: 'mas|ya',
    placeholder: '(?:el|la|lo) (?:mism[oa]|de siempre)|cualquiera|ya (?:te |se )?lo dije|(?:ja){2,}|hoy|manana|luego',
    retyped: 'a|o|digo|perdon|y',
    beforeValue: 'a|al|el|la|las',
    reach: `(?:hablar|comunicarme|contactar) con|(?:pasame|paseme|pasarme|ponme|pongame|comunicame|comuniqueme) con|(?:quiero|necesito)(?= (?:un |una )(?:humano|agente|asesor|operador|persona real))`,
    person: `(?:un |una |el |la |algun |su )?(?:persona(?: real)?|(?:ser )?humano|agente|asesora?|operadora?|representante|supervisora?|gerente|encargad[oa]|alguien)`,
    proposal: `que tal|(?:puede|puedes|podria|podrias|podemos|puedo) (?:ser|enviar|mandar|pagar|reservar|cambiar|poner|usar|hacer)|y si`,
    offer: 'quiere|quieres|desea|deseas',
    echo: 'por favor|lo (?:soy|es|estoy|quiero)',
    demurs: '(?:asi )?(?:estoy|estamos) bien(?: asi)?',
    volunteers: '(?:quiere|quieres|desea|deseas) que',
    takesOver: '(?:ya )?lo hago yo|yo lo hago',
    rejects: 'no|en vez de|en lugar de',
    secret: 'codigos?|clave|contrasena|nip',
    notSecret:
      'postal|promocional|promocion|descuento|reserva|pais|cupon|seguimiento|referencia|producto|pedido|aeropuerto',
    frame: 'es|me llamo|se llama|seria|vivo en',
  },
  tables: {
    numbers: `cero=0 uno|un|una=1 dos=2 tres=3 cuatro=4 cinco=5 seis=6 siete=7 ocho=8 nueve=9 diez=10 once=11 doce=12 trece=13
      catorce=14 quince=15 dieciseis=16 diecisiete=17 dieciocho=18 diecinueve=19 veinte=20 veintiuno|veintiun|veintiuna=21
      veintidos=22 veintitres=23 veinticuatro=24 veinticinco=25 veintiseis=26 veintisiete=27 veintiocho=28 veintinueve=29
      treinta=30 cuarenta=40 cincuenta=50 sesenta=60 setenta=70 ochenta=80 noventa=90 cien|ciento=100
      doscientos|doscientas=200 trescientos|trescientas=300 cuatrocientos|cuatrocientas=400 quinientos|quinientas=500
      seiscientos|seiscientas=600 setecientos|setecientas=700 ochocientos|ochocientas=800 novecientos|novecientas=900`,
    ordinals: `primero|primera|primer=1 segundo|segunda=2 tercero|tercera|tercer=3 cuarto|cuarta=4 quinto|quinta=5
      sexto|sexta=6 septimo|septima=7 octavo|octava=8 noveno|novena=9 decimo|decima=10`,
    repeats: 'doble=2',
    scales: 'y_medio=0.5 docena|docenas=12 mil=1000 millon|millones=1000000',
    currencies: `dolar|dolares=USD,CAD,AUD dolares_estadounidenses|dolares_americanos=USD dolares_canadienses=CAD
      libra|libras|libras_esterlinas=GBP yenes=JPY yuanes=CNY francos|francos_suizos=CHF pesos_mexicanos=MXN
      pesos_argentinos=ARS pesos_colombianos=COP pesos_chilenos=CLP soles=PEN reales=BRL rupias=INR
      centavo|centavos|centimo|centimos=cents`,
    dates: `enero|ene=M1 febrero=M2 marzo=M3 abril|abr=M4 mayo=M5 junio=M6 julio=M7 agosto=M8 septiembre|setiembre=M9 octubre=M10
      noviembre=M11 diciembre|dic=M12 lunes=W1 martes=W2 miercoles=W3 jueves=W4 viernes=W5 sabado=W6 domingo=W7
      hoy|esta_manana|esta_tarde|esta_noche=R0 manana=R1 pasado_manana=R2 ayer|anoche=R-1 anteayer|antier|antes_de_ayer=R-2
      la_manana=. dia|dias=d semana|semanas=w1 mes|meses=m ano|anos=Y proximo|proxima|siguiente|que_viene=X1 este|esta=X0
      pasado|pasada=X-1 en|dentro_de=i hace=h fin|final|ultimo_dia=E el|la|de|del|el_dia=_`,
    times: `de_la_manana|por_la_manana|de_la_madrugada=P1 de_la_tarde|por_la_tarde|tarde|del_mediodia=P13
      de_la_noche|por_la_noche|noche=P24 mediodia=N12 medianoche=N0 en_punto=K horas|hs=H cuarto=Q15 media=Q30 y=y menos=l
      para_las|para_la=t minutos=m hora=u en|dentro_de=i a_las|a_la|las=@`,
    extremes: `mas_barato|mas_barata|mas_economico|mas_economica=price,low mas_caro|mas_cara=price,high
      mas_antiguo|mas_antigua|mas_temprano|mas_temprana=time,low mas_reciente=time,high`,
    addressLabels: `calle=street ciudad|localidad|municipio=city estado|provincia=state codigo_postal|cp=zip_code pais=country`,
    cues: `origin|source|from|origen=de,desde,origen,salgo,salida destination|target|destino=a,al,hacia,hasta,para,destino
      recipient|payee|receiver|beneficiary|destinatario=a,para,destinatario,beneficiario,nombre
      departure|outbound|salida|ida=salgo,salir,salida,ida,desde,del return|inbound|vuelta|regreso=vuelvo,volver,vuelta,regreso,hasta,al
      start|checkin|arrival=desde,del,llego,llegada,entrada end|checkout=hasta,al,salida
      passengers|people|guests|tickets|seats|personas=persona,pasajero,billete,boleto,somos,asiento,adulto
      age|edad=ano amount=monto,importe,cantidad date=fecha,dia time=hora phone=telefono,movil,celular,numero email=correo name=nombre
      city=ciudad state=estado,provincia country=pais street=calle address=direccion account=cuenta currency=moneda
      reason=motivo,razon`,
  },
  synonyms:
    'enviar|envies|envie|mandar|transferir|transferencia|envio cambiar|actualizar|cambio cancelar|anular codigo|verificacion|clave',
};
