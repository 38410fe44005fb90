"""The families of functions. Each job yields the id and one computed column."""

from harness.job import Job
from jobs.peers import duckdb, polars

TIME = "c('time').str.to_datetime('%Y-%m-%dT%H:%M:%SZ')"


def computes(name: str, ours: str, in_polars: str, in_sql: str, file: str = "orders.csv") -> Job:
    peers = [polars(f".select('id', a={in_polars})"), duckdb(f"SELECT id, {in_sql} a FROM t")]
    return Job(f"fn-{name}", file, f"map 'a = {ours}' ! select id,a", peers)


JOBS = [
    computes(
        "logic",
        'if(is_null(note), "none", qty > 6 or status == "pending", "odd", "fine")',
        "pl.when(c('note').is_null()).then(pl.lit('none'))"
        ".when((c('qty') > 6) | (c('status') == 'pending')).then(pl.lit('odd'))"
        ".otherwise(pl.lit('fine'))",
        "CASE WHEN note IS NULL THEN 'none' WHEN qty > 6 OR status = 'pending' THEN 'odd'"
        " ELSE 'fine' END",
    ),
    computes(
        "arithmetic",
        "qty * price * (1 - discount)",
        "c('qty') * c('price') * (1 - c('discount'))",
        "qty * price * (1 - discount)",
    ),
    computes("divide", "price / qty", "c('price') / c('qty')", "price / qty"),
    computes(
        "round",
        "floor(price) + abs(qty - 6)",
        "c('price').floor() + (c('qty') - 6).abs()",
        "floor(price) + abs(qty - 6)",
    ),
    computes(
        "math",
        "sqrt(price) + log(qty)",
        "c('price').sqrt() + c('qty').log()",
        "sqrt(price) + ln(qty)",
    ),
    computes(
        "concat",
        'concat(country, "-", substr(email, 4, 6))',
        "c('country') + '-' + c('email').str.slice(4, 6)",
        "country || '-' || substr(email, 5, 6)",
    ),
    computes("case", "upper(city)", "c('city').str.to_uppercase()", "upper(city)"),
    computes(
        "replace",
        'replace(email, "example", "sample")',
        "c('email').str.replace_all('example', 'sample', literal=True)",
        "replace(email, 'example', 'sample')",
    ),
    computes(
        "contains",
        'contains(text, "late but")',
        "c('text').str.contains('late but', literal=True)",
        "contains(text, 'late but')",
        "reviews.csv",
    ),
    computes(
        "pad",
        'pad_left(len(city), 5, "0")',
        "c('city').str.len_chars().cast(pl.String).str.zfill(5)",
        "lpad(length(city)::TEXT, 5, '0')",
    ),
    computes(
        "split",
        'split(email, "@")[0]',
        "c('email').str.split('@').list.first()",
        "split_part(email, '@', 1)",
    ),
    computes("nfc", "nfc(city)", "c('city').str.normalize('NFC')", "nfc_normalize(city)"),
    computes(
        "extract",
        r'extract(email, "(\d+)@")',
        r"c('email').str.extract(r'(\d+)@')",
        r"regexp_extract(email, '(\d+)@', 1)",
    ),
    computes(
        "sub",
        'sub(product, "[aeiou]", "_")',
        "c('product').str.replace_all('[aeiou]', '_')",
        "regexp_replace(product, '[aeiou]', '_', 'g')",
    ),
    computes("epoch", "epoch(time)", f"{TIME}.dt.epoch('s')", "epoch(time)"),
    computes(
        "strftime",
        'strftime(time, "%d %B %Y")',
        f"{TIME}.dt.strftime('%d %B %Y')",
        "strftime(time, '%d %B %Y')",
    ),
    computes(
        "date",
        'days_between("2020-01-01", date(substr(time, 0, 10), "%Y-%m-%d"))',
        "(c('time').str.head(10).str.to_date('%Y-%m-%d') - pl.date(2020, 1, 1)).dt.total_days()",
        "time::DATE - DATE '2020-01-01'",
    ),
    computes(
        "row",
        "row()",
        "pl.int_range(1, pl.len() + 1)",
        "row_number() OVER ()",
    ),
    Job(
        "fn-json",
        "events.jsonl",
        """map 'a = join(tags, "+")' ! filter 'len(tags) > 0' ! select id,a ! format csv""",
        [
            duckdb(
                "SELECT id, array_to_string(tags, '+') a FROM t WHERE len(tags) > 0",
                reader="read_json",
            ),
            polars(
                ".filter(c('tags').list.len() > 0).select('id', a=c('tags').list.join('+'))",
                reader="scan_ndjson",
            ),
        ],
    ),
]
