.function ags_orc_threshold
.flags 2d
.dest 1 out guint8
.source 1 in guint8
.param 1 level
.temp 1 larger

maxub larger, in, level
cmpeqb out, larger, in


.function ags_orc_invert
.flags 2d
.dest 1 out guint8
.source 1 in guint8

subb out, 255, in


.function ags_orc_minimum
.flags 2d
.dest 1 out guint8
.source 1 a guint8
.source 1 b guint8

minub out, a, b


.function ags_orc_maximum
.flags 2d
.dest 1 out guint8
.source 1 a guint8
.source 1 b guint8

maxub out, a, b


.function ags_orc_average
.flags 2d
.dest 1 out guint8
.source 1 a guint8
.source 1 b guint8

avgub out, a, b


.function ags_orc_mix
.flags 2d
.dest 1 out guint8
.source 1 a guint8
.source 1 b guint8
.param 2 a_weight
.param 2 b_weight
.temp 2 first
.temp 2 second

convubw first, a
mullw first, first, a_weight
convubw second, b
mullw second, second, b_weight
addw first, first, second
addw first, first, 128
convhwb out, first


.function ags_orc_difference
.flags 2d
.dest 1 out guint8
.source 1 a guint8
.source 1 b guint8
.temp 1 high
.temp 1 low

maxub high, a, b
minub low, a, b
subb out, high, low


.function ags_orc_sum
.accumulator 4 total guint32
.source 1 in guint8

accsadubl total, in, 0
