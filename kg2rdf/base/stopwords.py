"""The words that carry no subject. There are three lists, since each job can afford to lose different words."""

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

QUERY_STOP_WORDS = frozenset(_SMALL_WORDS.split())
"""What a search leaves out of a query. The list is short, since a user may mean any other word."""
CLAIM_STOP_WORDS = frozenset(
    ("the", "for", "and", "are", "with", "from", "not", "does", "that", "this", "its", "than", "more", "less")
)
"""What `analyze` leaves out when it compares causes and effects. Its thresholds are set for this list."""
FILLERS = frozenset((_GRAMMAR + _ALL_PURPOSE + _OTHER_LANGUAGES).split())
"""What cannot name a topic. None of the other languages' words is a common English noun."""
