<?php
// The work of generators.c, with the same arguments.

function counter(int $stop): Generator
{
    for ($next = 0; $next < $stop; $next++) {
        yield $next;
    }
}

function nest(int $stop, int $levels): Generator
{
    yield from nested_counter($stop, $levels - 1);
}

function nested_counter(int $stop, int $levels): Generator
{
    return $levels > 0 ? nest($stop, $levels) : counter($stop);
}

function sum(int $items, int $levels): int
{
    $total = 0;
    foreach (nested_counter($items, $levels) as $item) {
        $total += $item;
    }
    return $total;
}

function hold(int $count, int $slots): int
{
    $held = array_fill(0, $slots, null);
    $suspended = 0;
    for ($i = 0; $i < $count; $i++) {
        $held[$i] = counter(2);
        $suspended += (int) $held[$i]->valid();
    }
    return $suspended;
}

ini_set('memory_limit', '-1');
$work = ['sum' => 'sum', 'hold' => 'hold'][$argv[1]];
echo $work((int) $argv[2], (int) $argv[3]), "\n";
