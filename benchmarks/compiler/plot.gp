# Plots what ur-bench-compiler prints: COMPILER_TABLE=TABLE gnuplot plot.gp >PLOT.svg
set terminal svg size 900,420 background "white" font "sans-serif,12" noenhanced
set title "How many times as fast as stock Unified Runtime"
set style data histograms
set style fill solid border -1
set logscale y
set yrange [0.5:150]
set ytics (1, 2, 5, 10, 20, 50, 100)
set xtics rotate by -35 nomirror
set grid ytics
set key top right horizontal
# Without the spreads, the columns are the name, stock, compiler off, compiled and by hand.
rows = '< grep "± *[0-9]*%" "$COMPILER_TABLE" | sed "s/± *[0-9]*%//g"'
plot rows using ($2 / $2):xtic(1) title "Stock" linecolor "#999999", \
     rows using ($2 / $4) title "Reprise" linecolor "#1f77b4", \
     rows using ($2 / $5) title "By hand" linecolor "#ff9f40"
