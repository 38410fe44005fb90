core_sources += \
	%D%/compose.c \
	%D%/registry.c \
	%D%/registry.h

core_sources += \
	%D%/codecs/bgzf.h \
	%D%/codecs/bgzf_read.c \
	%D%/codecs/bgzf_units.c \
	%D%/codecs/bgzf_write.c \
	%D%/codecs/codec.h \
	%D%/codecs/codecs.c \
	%D%/codecs/compress.c \
	%D%/codecs/decode.c \
	%D%/codecs/decompress.c \
	%D%/codecs/encode.c \
	%D%/codecs/gzip_zlib.c \
	%D%/codecs/ring.c \
	%D%/codecs/ring.h

core_sources += \
	%D%/files/read.c \
	%D%/files/read_open.c \
	%D%/files/split.c \
	%D%/files/split_files.c \
	%D%/files/split_files.h \
	%D%/files/split_name.c \
	%D%/files/split_name.h \
	%D%/files/tee.c \
	%D%/files/write.c \
	%D%/files/write_open.c

core_sources += \
	%D%/formats/encoding.c \
	%D%/formats/format.c \
	%D%/formats/format.h \
	%D%/formats/formats.c \
	%D%/formats/parse.c \
	%D%/formats/parse_options.c \
	%D%/formats/patch.c \
	%D%/formats/patch.h \
	%D%/formats/read_lines.c \
	%D%/formats/readers.h \
	%D%/formats/retouch.c \
	%D%/formats/retouch.h \
	%D%/formats/text.c \
	%D%/formats/text.h

core_sources += \
	%D%/formats/csv/dialect.c \
	%D%/formats/csv/dialect.h \
	%D%/formats/csv/header.c \
	%D%/formats/csv/padded.c \
	%D%/formats/csv/plain_rows.c \
	%D%/formats/csv/records.c \
	%D%/formats/csv/rewrite.c \
	%D%/formats/csv/rewrite.h \
	%D%/formats/csv/sample.c \
	%D%/formats/csv/sample.h \
	%D%/formats/csv/scan.c \
	%D%/formats/csv/scan.h

core_sources += \
	%D%/formats/json/flatten.c \
	%D%/formats/json/flatten.h \
	%D%/formats/json/open.c \
	%D%/formats/json/records.c \
	%D%/formats/json/scan.c \
	%D%/formats/json/scan.h

core_sources += \
	%D%/formats/write/cells.h \
	%D%/formats/write/csv.c \
	%D%/formats/write/document.c \
	%D%/formats/write/dress.c \
	%D%/formats/write/json.c \
	%D%/formats/write/markdown.c \
	%D%/formats/write/rows_ahead.c \
	%D%/formats/write/table.c \
	%D%/formats/write/tabulate.c \
	%D%/formats/write/tsv.c \
	%D%/formats/write/writer.h

core_sources += \
	%D%/groups/accumulate_cells.c \
	%D%/groups/accumulate_distinct.c \
	%D%/groups/accumulate_list.c \
	%D%/groups/accumulate_numbers.c \
	%D%/groups/accumulate_quantile.c \
	%D%/groups/accumulator.h \
	%D%/groups/aggregate.c \
	%D%/groups/fold.c \
	%D%/groups/freq.c \
	%D%/groups/group.c \
	%D%/groups/grouping.c \
	%D%/groups/groups.h \
	%D%/groups/measures.c \
	%D%/groups/measures.h \
	%D%/groups/members.c \
	%D%/groups/merge.c \
	%D%/groups/partial.c \
	%D%/groups/partial.h \
	%D%/groups/pile.c \
	%D%/groups/pile.h \
	%D%/groups/pivot.c \
	%D%/groups/profile.c \
	%D%/groups/profile.h \
	%D%/groups/regroup.c \
	%D%/groups/stats.c \
	%D%/groups/trailing.c \
	%D%/groups/uniq.c \
	%D%/groups/window.c

core_sources += \
	%D%/join/by_sorting.c \
	%D%/join/by_table.c \
	%D%/join/join.c \
	%D%/join/join.h \
	%D%/join/right_side.c

core_sources += \
	%D%/ordering/sample.c \
	%D%/ordering/shortlist.c \
	%D%/ordering/shortlist.h \
	%D%/ordering/sort.c \
	%D%/ordering/sort_keys.c \
	%D%/ordering/sort_keys.h \
	%D%/ordering/tail.c \
	%D%/ordering/top.c

core_sources += \
	%D%/records/callbacks.c \
	%D%/records/explode.c \
	%D%/records/fill.c \
	%D%/records/filter.c \
	%D%/records/flatten.c \
	%D%/records/head.c \
	%D%/records/map.c \
	%D%/records/range.c \
	%D%/records/rename.c \
	%D%/records/search.c \
	%D%/records/select.c \
	%D%/records/skip.c \
	%D%/records/unpivot.c

core_sources += \
	%D%/summaries/columns.c \
	%D%/summaries/count.c \
	%D%/views/axis.c \
	%D%/views/axis.h \
	%D%/views/bars.c \
	%D%/views/bins.c \
	%D%/views/bins.h \
	%D%/views/charts.h \
	%D%/views/histogram.c \
	%D%/views/line.c \
	%D%/views/plot.c

kernel_sources += %D%/formats/csv/scan_kernel.c

if HAVE_ISAL
core_sources += %D%/codecs/gzip_isal.c
endif
if HAVE_ZSTD
core_sources += %D%/codecs/zstd.c
endif
if HAVE_XZ
core_sources += %D%/codecs/xz.c
endif
if HAVE_BZIP2
core_sources += %D%/codecs/bzip2.c
endif
