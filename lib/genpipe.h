/* genpipe: streaming data pipelines, made of generators.
 *
 * The library never prints, exits, aborts or installs a signal handler, and has no mutable
 * globals: separate pipelines may run on separate threads. */
#ifndef GENPIPE_H
#define GENPIPE_H

#include "genpipe/fiber.h"
#include "genpipe/generator.h"
#include "genpipe/pipeline.h"
#include "genpipe/record.h"
#include "genpipe/stackless.h"
#include "genpipe/stage.h"
#include "genpipe/stages.h"
#include "genpipe/tools.h"
#include "genpipe/watch.h"

#endif
