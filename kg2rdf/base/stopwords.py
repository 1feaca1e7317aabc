"""The words that carry no subject. Each job has its own list, since each can afford to lose different words."""

_SMALL_WORDS = """
a about an and are as at be been being but by can could d did do does doing for from had has have how i if in
into is it its ll m me my of on or our re s should so t than that the their them then there these they this
those to ve was we were what when where which who whom why will with would you your vs versus
"""
_GRAMMAR = """
about above across after again against all almost alone along already also although always among and another
any anyone anything are aren around because been before behind being below beside besides between beyond both
but can cannot could couldn despite did didn does doesn doing don done down during each either else enough even
ever every everyone everything except few fewer for from further had has hasn have haven having hence her here
hers herself him himself his how however instead into isn its itself just least less let many may maybe merely
might more most much must myself neither never none nor not nothing now off often once one ones only onto other
others otherwise our ours out over own per perhaps quite rather really same several shall she should shouldn
since some someone something sometimes still such than that the their theirs them themselves then there thereby
therefore these they this those though three through throughout thus together too toward towards two four five
six under unless unlike until upon versus very via was wasn were weren what whatever when whenever where whereas
whether which while who whom whose why will with within without won would wouldn yes yet you your yours etc
a an as at be by do if in is it my no of on or so to up we
"""
_ALL_PURPOSE = """
actual actually add adds allow allows based became become becomes becoming best better big called come comes
create created creates creating different distinct enable enabled enables enabling ensure ensures exist exists
first follow follows gave get gets getting give given gives goes going good got help helps important include
includes including keep keeps kind kinds large last like likely made make makes making matter matters mean means
need needed needs new next note notes old part parts produce produces provide provided provides providing put
remain remains require required requires requiring reveal reveals said say says second see seem seems serve serves
show showing shown shows simple simply small specific take taken takes taking thing things third turn turns
high low top bottom complete completed result results step steps total item items list current previous full main
untitled use used uses using various want wants way ways well readme misc todo
"""
_OTHER_LANGUAGES = """
aber als auch auf aus bei beim das dass dem den der des die diese dieser dieses durch ein eine einem einen einer
eines für gegen haben ihre ist kann mehr mit nach nicht noch nur oder ohne sich sie sind über und unter vom von vor
wenn werden wie wird zum zur zwischen
aux avec ces cette comme dans elle entre est être ils les leur leurs mais même nous par pas plus pour que qui
sans ses sont sous sur tous tout une vous
como con cuando del desde donde esta este esto hacia hasta las los más muy para pero por porque sobre sus una uno
alla anche che dei della delle degli gli nel nella non più sono sul sulla
com dos não nas nos pela pelo são seu sua uma
aan als bij dat deze dit een het maar naar niet ook tot uit van voor wordt zijn
att och som för inte med till det eller
без был была были было все где для его если еще ещё или как когда между над она они под при так также только
чем что чтобы это этот
από για και στην στο την της τον του των είναι
और एक का की के को में से है हैं यह लिए
على إلى التي الذي هذا هذه
一个 我们 这个 可以 没有 什么 因为 所以 以及
"""
_BY_LANGUAGE = {
    "arabic": (
        "في من إلى على عن مع أن إن أو ثم هذا هذه ذلك تلك الذي التي هو هي كان كانت قد ما ماذا "
        "متى أين كيف لماذا كم هل أي"
    ),
    "armenian": (
        "եւ ու է են էր էին այս այդ այն որ որը թե կամ բայց մեջ համար հետ նա ես մենք ինչ ով երբ "
        "որտեղ ինչու ինչպես քանի"
    ),
    "basque": (
        "eta edo baina da dira zen ziren du dute zuen ditu bat hau hori hura ere zer nor noiz "
        "non nola zergatik zein zenbat"
    ),
    "catalan": (
        "el la els les un una de del dels al als a en amb per i o que és són va van es hi ho "
        "aquest aquesta però més què qui quan on com quin quina quants"
    ),
    "czech": (
        "a i v ve na s se z ze do od o k ke pro po za je jsou byl byla bylo byli to ten že "
        "nebo ale jako který která které jaký jaká jaké co kdo kdy kde jak proč kolik"
    ),
    "danish": (
        "og i at af på til for med om fra en et den det de der som er var har havde blev kan "
        "jeg vi sig eller men efter hvad hvem hvor hvornår hvordan hvorfor hvilken hvilket "
        "hvilke"
    ),
    "dutch": (
        "de het een en of van in op te aan met voor door bij naar uit om is zijn was waren "
        "werd wordt heeft dat die dit deze er ik je u wat wie waar wanneer hoe waarom welk "
        "welke hoeveel"
    ),
    "esperanto": (
        "la kaj aŭ de en al el kun por pri sur ke estas estis estos mi vi li ŝi ĝi ni ili tiu "
        "tio kiu kiuj kio kie kiam kiel kial kiom ĉu"
    ),
    "estonian": (
        "ja ning või aga et on oli olid see seda selle need ta ma sa nad ka kui mis mida kes "
        "kus millal kuidas miks milline mitu kas"
    ),
    "finnish": (
        "ja tai sekä mutta että on ovat oli olivat se sen tämä ne hän kuin kun jos myös joka "
        "jotka mikä mitä minkä kuka missä milloin miten kuinka miksi"
    ),
    "french": (
        "le la les l un une des de du d au aux à en dans sur par pour avec et ou que qu qui "
        "est sont était a ont il elle ils je nous vous se ce cette ces quel quelle quels "
        "quelles quoi quand où comment pourquoi combien"
    ),
    "german": (
        "der die das den dem des ein eine einen einem einer eines und oder in im an am auf "
        "aus bei mit nach von vom zu zum zur für über als ist sind war waren wird werden "
        "wurde wurden hat haben hatte es er sie ich wir sich dass was wer wen wem wann wo wie "
        "warum welche welcher welches welchen welchem"
    ),
    "greek": (
        "ο η το οι τα του της των τον την τη τους τις ένα ένας μια και ή σε στο στη στην στον "
        "στα από για με να θα που ότι είναι ήταν τι ποιος ποια ποιο ποιες ποιοι πότε πού πώς "
        "γιατί πόσα πόσο"
    ),
    "hindi": (
        "का की के को में से पर ने और या है हैं था थी थे यह वह इस उस एक लिए कि भी क्या कौन किस कब कहाँ कैसे क्यों कितने कितनी"
    ),
    "hungarian": (
        "a az egy és vagy de hogy is van vannak volt voltak ez ezt azt meg mint ha amely ami "
        "aki mi mit ki mikor hol hogyan miért melyik milyen hány mennyi"
    ),
    "indonesian": (
        "yang dan atau di ke dari pada untuk dengan dalam oleh ini itu adalah akan telah "
        "sebuah saya kami anda apa apakah siapa kapan mana bagaimana mengapa berapa"
    ),
    "irish": (
        "an na agus nó ach ar ag as de do i sa le ó go a is tá bhí sé sí siad mé seo sin cad "
        "cé cá conas cathain cén"
    ),
    "italian": (
        "il lo la i gli le l un uno una di del dello della dei degli delle dell a al alla da "
        "dal in nel nella con su per e o che è sono era ha hanno si questo questa chi cosa "
        "quale quali quando dove come perché quanti quanto"
    ),
    "lithuanian": (
        "ir ar arba bet kad į iš su apie per nuo prie yra buvo tai šis ši jis ji jie aš mes "
        "kuris kuri kas ką kada kur kaip kodėl koks kokia kiek"
    ),
    "nepali": (
        "र वा तर को का की मा ले लाई बाट छ छन् हो थियो थिए यो त्यो एक पनि लागि के कुन कहिले कहाँ कसरी किन कति"
    ),
    "norwegian": (
        "og i å at av på til for med om fra en et ei den det de som er var har hadde ble kan "
        "jeg vi seg eller men etter hva hvem hvor når hvordan hvorfor hvilken hvilket hvilke"
    ),
    "persian": (
        "و یا در به از با برای را که این آن یک است هستند بود شد می ها های چه چیست کدام کجا چگونه چرا چند آیا"
    ),
    "polish": (
        "i a w we na z ze do od o po za dla przez się jest są był była było były to ten ta że "
        "lub oraz ale który która które jaki jaka jakie co kto kiedy gdzie jak dlaczego ile "
        "czy"
    ),
    "portuguese": (
        "o a os as um uma de do da dos das em no na nos nas ao à por pelo pela para com e ou "
        "que é são foi foram se seu sua este esta qual quais quem quando onde como porque "
        "quantos quantas"
    ),
    "romanian": (
        "și şi sau dar de la în din pe cu pentru un o unui unei al a ai ale este sunt era "
        "fost au se să că acest această ce cine care când unde cum câte câți"
    ),
    "russian": (
        "и а но или в во на с со к о об от из у по за для до при это этот эта он она они я мы "
        "его её их был была было были ли же бы что кто когда где куда как почему зачем "
        "сколько чем чего кого кем какой какая какое какие каком какого каких какую каким "
        "каков какова каково который которая которые"
    ),
    "serbian": (
        "i a ili ali u na sa od do za iz o po je su se da bio bila bilo ovo taj koji koja "
        "koje šta što ko tko kada gde gdje kako zašto koliko li и а или али у на са од до за "
        "из о по је су се да био била било ово тај који која које шта што ко када где како "
        "зашто колико ли"
    ),
    "sesotho": (
        "le ka ho ya wa ba sa tsa la a e o ke re di se ha hore empa kapa ena eng mang kae neng jwang hobaneng"
    ),
    "spanish": (
        "el la los las un una de del al a en con por para y o que es son fue fueron era ha se "
        "su sus lo este esta pero qué quién cuál cuáles cuándo dónde cómo como cuántos "
        "cuántas"
    ),
    "swedish": (
        "och i att av på till för med om från en ett den det de som är var har hade blev kan "
        "jag vi sig eller men vad vem när hur varför vilken vilket vilka"
    ),
    "tamil": (
        "ஒரு மற்றும் அல்லது ஆனால் இந்த அந்த இது அது என்று என நான் அவர் உள்ள என்ன யார் எது எந்த எங்கே எப்போது எப்படி ஏன் எத்தனை"
    ),
    "turkish": (
        "ve veya ama ile için bir bu şu o da de ki gibi olan olarak mi mı mu mü ne nedir "
        "neydi kim kimdir hangi nerede nasıl neden niçin kaç"
    ),
    "yiddish": (
        "דער די דאָס דעם אַ אַן און אָדער אין אויף מיט פֿון צו פֿאַר איז זענען האָט איך ער זי "
        "מיר זיי וואָס ווער ווען וווּ ווי"
    ),
}

FUNCTION_WORDS = {
    language: frozenset(words.split())
    for language, words in {"english": _SMALL_WORDS, **_BY_LANGUAGE}.items()
}
"""What a search leaves out of a query, and knows a language by. A user may mean any other word."""
CLAIM_STOP_WORDS = frozenset(
    ("the", "for", "and", "are", "with", "from", "not", "does", "that", "this", "its", "than", "more", "less")
)
"""What `analyze` leaves out when it compares causes and effects. Its thresholds are set for this list."""
FILLERS = frozenset((_GRAMMAR + _ALL_PURPOSE + _OTHER_LANGUAGES).split())
"""What cannot name a topic. None of the other languages' words is a common English noun."""
