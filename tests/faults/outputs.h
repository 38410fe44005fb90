/* What a run has left in the folder "out". Before a run, the files directly in it are old, and
 * those in its subfolders do not exist. */
#ifndef TESTS_OUTPUTS_H
#define TESTS_OUTPUTS_H

#include "tests/unit/support.h"

typedef struct survey {
    size_t new_files;
    size_t old_files;  /* which includes those that do not exist yet */
    const char *wrong; /* the path of anything that is neither, or NULL */
} survey;

/* Takes what is there now as the new files, and makes them old. */
void learn_outputs(void);

/* Looks at the folder, and makes its files old again. */
survey survey_outputs(void);

/* Unlike read_file, this keeps nothing, so it may be called without end. */
bool file_starts(int descriptor, gp_value whole, bool *is_whole);

#endif
