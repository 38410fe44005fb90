# Made by `make reference` from the descriptors and tables in the source: edit those.
# shellcheck shell=bash disable=SC2016,SC2034

# Sets rows to the names under a key, or to @file or @text for a free value.
_genpipe_table() {
    case $1 in
    stages) rows=(
        'read:Reads files one after another, as one stream of records.'
        'range:Yields records with one column, n, that counts upward.'
        'decompress:Decompresses what its first bytes show to be compressed; the rest passes through.'
        'parse:Turns text into records.'
        'filter:Keeps the records for which an expression is true.'
        'search:Keeps the records in which a cell matches a regex.'
        'map:Sets columns from expressions, left to right.'
        'select:Keeps these columns, in this order.'
        'drop:Keeps all the columns but these.'
        'rename:Gives columns new names.'
        'unpivot:Turns columns into records of a name and a value.'
        'fill:Gives empty cells the last value above them.'
        'head:Keeps the first records, and stops reading.'
        'skip:Drops the first records.'
        'tail:Keeps the last records.'
        'sample:Keeps records chosen uniformly at random, in input order.'
        'explode:Yields a record for each element, member or piece of a cell.'
        'flatten:Turns nested objects into columns with dotted names.'
        'count:Yields one record, whose column `count` is the number of records.'
        'window:Adds running figures to each record.'
        'stats:Profiles each column: its type, count, nulls, min, max, mean and stddev.'
        'columns:Yields the position and name of each column; from JSON, of every key met.'
        'aggregate:Sums up each group: its keys, then the results, in first-seen order.'
        'freq:Counts each key: the most frequent first, ties in first-seen order.'
        'pivot:Spreads the values of one column into columns of their own.'
        'uniq:Keeps the first record of each key, in input order.'
        'join:Adds the columns of FILE'\''s records with the same key, keeping the order.'
        'sort:Sorts stably: numbers, then text in byte order, then empty cells.'
        'top:Keeps the records with the largest keys, largest first, and the earliest of ties.'
        'tee:Passes records on and writes them all to a file, even if a later stage stops.'
        'split:Writes a file for each key or each N records, all or nothing.'
        'plot:Draws bars, a histogram or a line, for the terminal.'
        'format:Turns records into text.'
        'compress:Compresses the output. If it is left out, the output'\''s extension decides.'
        'write:Writes the output, all or nothing.'
    ) ;;
    functions) rows=(
        'if:The value after the first test that is true, else the last one or null.'
        'try:x, or null where x would be a record error.'
        'is_null:Whether x is null or empty.'
        'is_number:Whether x can be read as a number.'
        'num:x as a number.'
        'int:The whole part of x.'
        'text:x as text, which is then compared as text whatever it looks like.'
        'col:The cell of the column with that name, which may hold any character.'
        'abs:x without its sign.'
        'round:x to at most so many places, halves away from zero; -2 rounds to hundreds.'
        'floor:The largest whole number that is not above x.'
        'ceil:The smallest whole number that is not below x.'
        'min:The least of those that are not null, in the order of <.'
        'max:The greatest of those that are not null, in the order of <.'
        'sqrt:The square root.'
        'pow:x to the power of y, as a double.'
        'exp:e to the power of x.'
        'log:The natural logarithm.'
        'log10:The logarithm to base 10.'
        'concat:The texts, one after another.'
        'len:The number of characters; of an array'\''s elements; of an object'\''s members.'
        'trim:x without the spaces around it.'
        'contains:Whether the part occurs in x; in an array, as a whole element.'
        'starts_with:Whether x starts with the part.'
        'ends_with:Whether x ends with the part.'
        'lower:x in lower case.'
        'upper:x in upper case.'
        'substr:A part of x. A start below zero counts from the end.'
        'split:The pieces of x, as an array.'
        'replace:x with every occurrence of the part replaced.'
        'pad_left:x, after enough spaces or such characters to fill the width.'
        'pad_right:x, before enough spaces or such characters to fill the width.'
        'nfc:x in Unicode normal form C, with accents joined to their letters.'
        'extract:That group of the first match: by default group 1, or the match if it has no groups.'
        'extract_all:What extract gives, for every match, as an array.'
        'sub:x with every match replaced. $1 or ${name} is a group, $0 the match and $$ a dollar.'
        'date:x as a date. The offset, such as "+02:00", is for a time that names no zone.'
        'strftime:The date as text, in UTC.'
        'epoch:The seconds since 1970 began in UTC.'
        'from_epoch:The time n seconds after 1970 began, or n of "ms", "us" or "ns".'
        'add_days:The date n days later.'
        'days_between:How many calendar days the second date is after the first.'
        'json:The value that the text spells in JSON.'
        'keys:The keys of the object, as an array.'
        'join:The texts of the elements, with the separator between them.'
        'row:The record'\''s number at this stage, from 1. The stage then uses one thread.'
        'line:The line of its file at which the record starts.'
        'file:The name of the file that the record was read from.'
        'count:The number of records, or of those in which x is not null.'
        'sum:The sum, exact up to 38 digits.'
        'mean:The sum divided by the count.'
        'min:The cell that sort would put first, with its text.'
        'max:The cell that sort would put last, with its text.'
        'first:The first value.'
        'last:The last value.'
        'stddev:The standard deviation of a sample; null for fewer than two values.'
        'count_distinct:The number of different texts.'
        'median:The middle value, or halfway between the two in the middle.'
        'quantile:The value at that fraction of the way, from 0 to 1, interpolated linearly.'
        'list:The values in input order, as a JSON array.'
        'lag:x in the record before, or so many before.'
        'moving_mean:The mean of x in this record and those before it, n at most.'
    ) ;;
    'genpipe options') rows=(
        '--threads:How many threads may work; by default, one for each usable CPU.'
        '--memory:The budget of the whole pipeline; 256M by default.'
        '--on-error:What a bad record does; by default it fails the run.'
        '--rejects:Skips bad records, and writes each to FILE as JSON Lines.'
        '--arg:Sets $NAME in expressions. It is data, never code.'
        '-f:Reads the pipeline from FILE, with quotes and # comments as in a shell.'
        '--explain:Prints the whole chain and what runs in parallel; reads nothing.'
        '--profile:Afterwards, prints each stage'\''s records, time and spill, and the peak memory.'
        '--progress:Shows progress at once, even if stderr is not a terminal.'
        '--quiet:Shows no progress bar; by default a terminal gets one after a second.'
        '--help:Lists the stages and options; after a stage, describes that stage.'
        '--version:Prints the version.'
    ) ;;
    'genpipe --threads') rows=(@text) ;;
    'genpipe --memory') rows=(@text) ;;
    'genpipe --on-error') rows=(fail skip) ;;
    'genpipe --rejects') rows=(@file) ;;
    'genpipe --arg') rows=(@text) ;;
    'genpipe -f') rows=(@file) ;;
    'read options') rows=(
        '--part:Yields only the K-th of N shares, from 1. In order, they are the whole input.'
        '--help:Describes this stage.'
    ) ;;
    'read argument '*) rows=(@file) ;;
    'read --part') rows=(@text) ;;
    'range options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'range argument 1') rows=(@text) ;;
    'range argument 2') rows=(@text) ;;
    'decompress options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'parse options') rows=(
        '--delimiter:What stands between cells; by default, whichever of , ; tab | the header holds.'
        '--quote:What encloses a cell; " by default, and nothing in TSV.'
        '--escape:Makes data of a quote, or of itself, that follows it.'
        '--comment:Leaves out the rows that start with it.'
        '--skip:Leaves out N lines, and takes the next as it is.'
        '--no-header:The first row is a record; the columns are c1, c2 and so on.'
        '--trim:Drops the spaces around cells.'
        '--ragged:Pads short rows, and names extra cells by their place, as c7.'
        '--union:Takes the columns of every file.'
        '--null:Reads such a cell as empty. It may be given more than once.'
        '--decimal-comma:Reads 1.234,5 as 1234.5.'
        '--encoding:Such as utf-16, windows-1252 or latin1; UTF-8 by default.'
        '--max-record:The longest record to accept; 64M by default.'
        '--help:Describes this stage.'
    ) ;;
    'parse argument 1') rows=(csv tsv jsonl json lines) ;;
    'parse --delimiter') rows=(@text) ;;
    'parse --quote') rows=(@text) ;;
    'parse --escape') rows=(@text) ;;
    'parse --comment') rows=(@text) ;;
    'parse --skip') rows=(@text) ;;
    'parse --null') rows=(@text) ;;
    'parse --encoding') rows=(@text) ;;
    'parse --max-record') rows=(@text) ;;
    'filter options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'filter argument 1') rows=(@text) ;;
    'search options') rows=(
        '--in:Searches only these columns.'
        '--ignore-case:Lets capital and small letters match each other.'
        '--invert:Keeps the records in which no cell matches.'
        '--help:Describes this stage.'
    ) ;;
    'search argument 1') rows=(@text) ;;
    'search --in') rows=(@text) ;;
    'map options') rows=(
        '--each:Sets each of these columns from one EXPR, in which _ is its cell.'
        '--help:Describes this stage.'
    ) ;;
    'map argument '*) rows=(@text) ;;
    'map --each') rows=(@text) ;;
    'select options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'select argument '*) rows=(@text) ;;
    'drop options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'drop argument '*) rows=(@text) ;;
    'rename options') rows=(
        '--each:In place of pairs, one EXPR gives every new name. In it, _ is the old one.'
        '--help:Describes this stage.'
    ) ;;
    'rename argument '*) rows=(@text) ;;
    'unpivot options') rows=(
        '--names:The names of the two new columns, in place of name,value.'
        '--help:Describes this stage.'
    ) ;;
    'unpivot argument '*) rows=(@text) ;;
    'unpivot --names') rows=(@text) ;;
    'fill options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'fill argument '*) rows=(@text) ;;
    'head options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'head argument 1') rows=(@text) ;;
    'skip options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'skip argument 1') rows=(@text) ;;
    'tail options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'tail argument 1') rows=(@text) ;;
    'sample options') rows=(
        '--seed:A whole number that fixes the choice; without it, each run chooses anew.'
        '--help:Describes this stage.'
    ) ;;
    'sample argument 1') rows=(@text) ;;
    'sample --seed') rows=(@text) ;;
    'explode options') rows=(
        '--on:What stands between the pieces of a text.'
        '--help:Describes this stage.'
    ) ;;
    'explode argument 1') rows=(@text) ;;
    'explode --on') rows=(@text) ;;
    'flatten options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'count options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'window options') rows=(
        '--by:Keeps separate figures for each of these keys.'
        '--help:Describes this stage.'
    ) ;;
    'window argument '*) rows=(@text) ;;
    'window --by') rows=(@text) ;;
    'stats options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'stats argument '*) rows=(@text) ;;
    'columns options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'aggregate options') rows=(
        '--by:The keys, compared as text. Without any there is always one record.'
        '--keep:Yields every input record, with its group'\''s results added.'
        '--partial:Yields each group'\''s state in place of its results, for --merge.'
        '--merge:Takes what --partial yielded with the same arguments, in order, and finishes it.'
        '--help:Describes this stage.'
    ) ;;
    'aggregate argument '*) rows=(@text) ;;
    'aggregate --by') rows=(@text) ;;
    'freq options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'freq argument '*) rows=(@text) ;;
    'pivot options') rows=(
        '--by:The keys of the rows.'
        '--help:Describes this stage.'
    ) ;;
    'pivot argument 1') rows=(@text) ;;
    'pivot argument 2') rows=(@text) ;;
    'pivot --by') rows=(@text) ;;
    'uniq options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'uniq argument '*) rows=(@text) ;;
    'join options') rows=(
        '--on:The keys, compared as text. An empty key matches nothing.'
        '--right-on:The keys in FILE, if they have other names there.'
        '--kind:inner (the default), left, full, semi or anti.'
        '--delimiter:What stands between cells; by default, whichever of , ; tab | the header holds.'
        '--quote:What encloses a cell; " by default, and nothing in TSV.'
        '--escape:Makes data of a quote, or of itself, that follows it.'
        '--comment:Leaves out the rows that start with it.'
        '--skip:Leaves out N lines, and takes the next as it is.'
        '--no-header:The first row is a record; the columns are c1, c2 and so on.'
        '--trim:Drops the spaces around cells.'
        '--ragged:Pads short rows, and names extra cells by their place, as c7.'
        '--union:Takes the columns of every file.'
        '--null:Reads such a cell as empty. It may be given more than once.'
        '--decimal-comma:Reads 1.234,5 as 1234.5.'
        '--encoding:Such as utf-16, windows-1252 or latin1; UTF-8 by default.'
        '--max-record:The longest record to accept; 64M by default.'
        '--help:Describes this stage.'
    ) ;;
    'join argument 1') rows=(@file) ;;
    'join --on') rows=(@text) ;;
    'join --right-on') rows=(@text) ;;
    'join --kind') rows=(inner left full semi anti) ;;
    'join --delimiter') rows=(@text) ;;
    'join --quote') rows=(@text) ;;
    'join --escape') rows=(@text) ;;
    'join --comment') rows=(@text) ;;
    'join --skip') rows=(@text) ;;
    'join --null') rows=(@text) ;;
    'join --encoding') rows=(@text) ;;
    'join --max-record') rows=(@text) ;;
    'sort options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'sort argument '*) rows=(@text) ;;
    'top options') rows=(
        '--by:Keeps N for each value of these columns, in first-seen order.'
        '--help:Describes this stage.'
    ) ;;
    'top argument 1') rows=(@text) ;;
    'top argument '*) rows=(@text) ;;
    'top --by') rows=(@text) ;;
    'tee options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'tee argument 1') rows=(@file) ;;
    'split options') rows=(
        '--by:A file for each value of these columns.'
        '--every:A file for each N records, numbered from 1.'
        '--help:Describes this stage.'
    ) ;;
    'split argument 1') rows=(@file) ;;
    'split --by') rows=(@text) ;;
    'split --every') rows=(@text) ;;
    'plot options') rows=(
        '--width:In characters; by default the terminal'\''s, else 72.'
        '--height:The rows of a line; 12 by default.'
        '--bins:The most bars that hist may have; 20 by default.'
        '--help:Describes this stage.'
    ) ;;
    'plot argument 1') rows=(bar hist line) ;;
    'plot argument 2') rows=(@text) ;;
    'plot argument 3') rows=(@text) ;;
    'plot --width') rows=(@text) ;;
    'plot --height') rows=(@text) ;;
    'plot --bins') rows=(@text) ;;
    'format options') rows=(
        '--no-header:Leaves out the names of the columns.'
        '--delimiter:What stands between the cells of CSV; a comma by default.'
        '--strings:In JSON, writes these columns as strings even if they look like numbers.'
        '--null:What to write for null; by default, nothing.'
        '--decimal-comma:Writes numbers with a comma in place of the point.'
        '--help:Describes this stage.'
    ) ;;
    'format argument 1') rows=(csv tsv jsonl json lines table markdown excel) ;;
    'format --delimiter') rows=(@text) ;;
    'format --strings') rows=(@text) ;;
    'format --null') rows=(@text) ;;
    'compress options') rows=(
        '--level:Higher is smaller and slower: up to 19 for zstd, and up to 9 for the others.'
        '--help:Describes this stage.'
    ) ;;
    'compress argument 1') rows=(gzip zstd xz bzip2) ;;
    'compress --level') rows=(@text) ;;
    'write options') rows=(
        '--help:Describes this stage.'
    ) ;;
    'write argument 1') rows=(@file) ;;
    *) rows=() ;;
    esac
}
