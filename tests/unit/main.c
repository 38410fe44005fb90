/* Runs every suite that is linked in, inside a temporary folder. */
#include "tests/unit/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Only a guard against a hang: sanitizers on a busy machine are slow. */
#define SECONDS_A_TEST 120
#define MOST_OPEN_FOLDERS 16

static suite_entry *suites;

void register_suite(suite_entry *entry)
{
    entry->next = suites;
    suites = entry;
}

static Suite *suite_of(const suite_entry *entry)
{
    TCase *tests = tcase_create(entry->name);
    tcase_add_checked_fixture(tests, start_test, end_test);
    tcase_set_timeout(tests, SECONDS_A_TEST);
    entry->add_tests(tests);
    Suite *suite = suite_create(entry->name);
    suite_add_tcase(suite, tests);
    return suite;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

int main(void)
{
    const char *parent = getenv("TMPDIR");
    char folder[] = "genpipe-tests-XXXXXX";
    if (chdir(parent ? parent : "/tmp") != 0 || !mkdtemp(folder) || chdir(folder) != 0) {
        perror("cannot make a temporary folder");
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(NULL);
    for (const suite_entry *entry = suites; entry; entry = entry->next) {
        srunner_add_suite(runner, suite_of(entry));
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    if (chdir("..") != 0 ||
        nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0) {
        perror("cannot remove the temporary folder");
        return EXIT_FAILURE;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
