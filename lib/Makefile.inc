core_sources += \
	%D%/base/arena.c \
	%D%/base/arena.h \
	%D%/base/base.h \
	%D%/base/budget.c \
	%D%/base/budget.h \
	%D%/base/buffer.c \
	%D%/base/buffer.h \
	%D%/base/clock.h \
	%D%/base/eight.h \
	%D%/base/error.c \
	%D%/base/error.h \
	%D%/base/event.c \
	%D%/base/event.h \
	%D%/base/ledger.c \
	%D%/base/ledger.h \
	%D%/base/text.c \
	%D%/base/text.h

core_sources += \
	%D%/expr/compare.c \
	%D%/expr/convert.c \
	%D%/expr/evaluate.h \
	%D%/expr/function.c \
	%D%/expr/function.h \
	%D%/expr/functions_date.c \
	%D%/expr/functions_json.c \
	%D%/expr/functions_logic.c \
	%D%/expr/functions_number.c \
	%D%/expr/functions_place.c \
	%D%/expr/functions_regex.c \
	%D%/expr/functions_text.c \
	%D%/expr/habits.c \
	%D%/expr/habits.h \
	%D%/expr/lexer.c \
	%D%/expr/lexer.h \
	%D%/expr/operators.c \
	%D%/expr/parser.c \
	%D%/expr/program.c \
	%D%/expr/program.h \
	%D%/expr/regex.c \
	%D%/expr/regex.h

core_sources += \
	%D%/gen/body.c \
	%D%/gen/copy.c \
	%D%/gen/driver.c \
	%D%/gen/fiber.c \
	%D%/gen/gen.h \
	%D%/gen/inspect.c \
	%D%/gen/lifetime.c \
	%D%/gen/prepend.c \
	%D%/gen/stack.c \
	%D%/gen/stack.h

core_sources += \
	%D%/io/alarm.c \
	%D%/io/alarm.h \
	%D%/io/block_records.c \
	%D%/io/blocks.c \
	%D%/io/blocks.h \
	%D%/io/conform.c \
	%D%/io/conform.h \
	%D%/io/cut.c \
	%D%/io/cut.h \
	%D%/io/file.c \
	%D%/io/folders.c \
	%D%/io/folders.h \
	%D%/io/lines.c \
	%D%/io/lines.h \
	%D%/io/output.c \
	%D%/io/output.h \
	%D%/io/reading.c \
	%D%/io/reading.h \
	%D%/io/seam.c \
	%D%/io/share.c \
	%D%/io/share.h \
	%D%/io/source.c \
	%D%/io/source.h \
	%D%/io/stream.c \
	%D%/io/units.c \
	%D%/io/units.h \
	%D%/io/watch.c \
	%D%/io/watch.h \
	%D%/io/stream.h

core_sources += \
	%D%/json/check.c \
	%D%/json/check.h \
	%D%/json/encode.c \
	%D%/json/encode.h \
	%D%/json/follow.c \
	%D%/json/json.c \
	%D%/json/json.h \
	%D%/json/tokens.h

core_sources += \
	%D%/pipeline/batch.c \
	%D%/pipeline/batch.h \
	%D%/pipeline/branch.c \
	%D%/pipeline/branch.h \
	%D%/pipeline/build.c \
	%D%/pipeline/connect.c \
	%D%/pipeline/errand.c \
	%D%/pipeline/errand.h \
	%D%/pipeline/explain.c \
	%D%/pipeline/frame.h \
	%D%/pipeline/input.c \
	%D%/pipeline/input.h \
	%D%/pipeline/lane.c \
	%D%/pipeline/lane.h \
	%D%/pipeline/meter.c \
	%D%/pipeline/meter.h \
	%D%/pipeline/options.c \
	%D%/pipeline/options.h \
	%D%/pipeline/outputs.c \
	%D%/pipeline/outputs.h \
	%D%/pipeline/pipeline.c \
	%D%/pipeline/pipeline.h \
	%D%/pipeline/plan.c \
	%D%/pipeline/plan.h \
	%D%/pipeline/pool.c \
	%D%/pipeline/pool.h \
	%D%/pipeline/reject.c \
	%D%/pipeline/reject.h \
	%D%/pipeline/reject_file.c \
	%D%/pipeline/reject_file.h \
	%D%/pipeline/run.c \
	%D%/pipeline/run.h \
	%D%/pipeline/section.c \
	%D%/pipeline/section.h \
	%D%/pipeline/settings.c \
	%D%/pipeline/settings.h \
	%D%/pipeline/stage.c \
	%D%/pipeline/watch.c \
	%D%/pipeline/words.c

core_sources += \
	%D%/record/columns.c \
	%D%/record/columns.h \
	%D%/record/keys.c \
	%D%/record/keys.h \
	%D%/record/overlay.c \
	%D%/record/overlay.h \
	%D%/record/owned.c \
	%D%/record/packed.c \
	%D%/record/packed.h \
	%D%/record/path.c \
	%D%/record/path.h \
	%D%/record/record.c \
	%D%/record/record.h \
	%D%/record/schema.c \
	%D%/record/schema.h \
	%D%/record/sightings.c \
	%D%/record/sightings.h

core_sources += \
	%D%/simd/avx2.h \
	%D%/simd/avx512.h \
	%D%/simd/isa.c \
	%D%/simd/isa.h \
	%D%/simd/neon.h \
	%D%/simd/plain.h \
	%D%/simd/short.h \
	%D%/simd/simd.h \
	%D%/simd/sse2.h

core_sources += \
	%D%/spill/entry.h \
	%D%/spill/file.c \
	%D%/spill/file.h \
	%D%/spill/load.h \
	%D%/spill/lookup.c \
	%D%/spill/lookup.h \
	%D%/spill/merge.c \
	%D%/spill/merge.h \
	%D%/spill/radix.c \
	%D%/spill/radix.h \
	%D%/spill/sorter.c \
	%D%/spill/sorter.h \
	%D%/spill/spool.c \
	%D%/spill/spool.h \
	%D%/spill/table.c \
	%D%/spill/table.h

core_sources += \
	%D%/tools/array.c \
	%D%/tools/combine.c

core_sources += \
	%D%/value/arithmetic.c \
	%D%/value/arithmetic.h \
	%D%/value/characters.c \
	%D%/value/characters.h \
	%D%/value/date.c \
	%D%/value/date.h \
	%D%/value/date_format.c \
	%D%/value/date_format.h \
	%D%/value/date_scan.h \
	%D%/value/digits.h \
	%D%/value/number.c \
	%D%/value/number.h \
	%D%/value/order.c \
	%D%/value/order.h \
	%D%/value/print.c \
	%D%/value/real.c \
	%D%/value/real.h \
	%D%/value/round.c \
	%D%/value/value.c

kernel_sources += %D%/json/check_kernel.c %D%/simd/utf8_kernel.c

core_sources += %D%/gen/switch.S

include_HEADERS = %D%/genpipe.h
pkginclude_HEADERS = \
	%D%/genpipe/api.h \
	%D%/genpipe/error.h \
	%D%/genpipe/fiber.h \
	%D%/genpipe/generator.h \
	%D%/genpipe/pipeline.h \
	%D%/genpipe/record.h \
	%D%/genpipe/stackless.h \
	%D%/genpipe/stage.h \
	%D%/genpipe/stages.h \
	%D%/genpipe/tools.h \
	%D%/genpipe/value.h \
	%D%/genpipe/watch.h
