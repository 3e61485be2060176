//! Random plans. Each variable keeps one type, so that most plans have a meaning.

use fastrand::Rng;

use crate::lab::Script;

/// Set `GITSWORN_TEST_SEED` to explore other cases.
pub fn seed() -> u64 {
    setting("GITSWORN_TEST_SEED")
}

/// Set `GITSWORN_TEST_EFFORT` to multiply the number of cases.
pub fn effort() -> u64 {
    setting("GITSWORN_TEST_EFFORT")
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |text| text.parse().unwrap())
}

const OPENING: &str = "s, t, w, n, k = ask(), 'b', '', 0, 1
xs, ys, seen, table, maybe = $O, ['a', 'b', 'a'], set(), {'a': 1}, None
";

/// Each probe that CPython reaches is a call that no proof may rule out.
const PROBES: &str = "if $B: send('#1')
if not $B: send('#2')
if $I == $D: send('#3')
if $C > 2: send('#4')
if $Q in $X: send('#5')
if not $V: send('#6')
send($V)
for w in $X: send(w)
";

/// What each symbol can become. The first `simple` choices lead to no deeper nesting.
struct Rule {
    symbol: char,
    simple: usize,
    choices: &'static str,
}

/// Choices are parted by `¦`. No string is built from two variables, or it could grow too fast.
const RULES: &[Rule] = &[
    Rule { symbol: 'Q', simple: 8, choices: "'a'¦'b'¦'ab'¦''¦'-'¦'-a b'¦' '¦'A'" },
    Rule { symbol: 'O', simple: 3, choices: "[]¦['-', s]¦s.split(' ')" },
    Rule { symbol: 'D', simple: 5, choices: "0¦1¦2¦3¦-1" },
    Rule { symbol: 'V', simple: 3, choices: "s¦t¦w" },
    Rule { symbol: 'C', simple: 2, choices: "n¦k" },
    Rule { symbol: 'X', simple: 2, choices: "xs¦ys" },
    Rule {
        symbol: 'S',
        simple: 6,
        choices: "$V¦$V¦w¦$Q¦$Q¦ask()¦($S + $Q)¦($Q + $S)¦(ask() + $S)¦$S[:$D]¦$S[$D:]¦$S[$I:$I]¦\
            $S[$D]¦$S[::-1]¦$S.strip()¦$S.lstrip('-')¦$S.lower()¦$S.upper()¦\
            $S.replace('a', $Q)[:6]¦$S.replace('ab', 'b')¦$S.partition(' ')[$D]¦\
            $S.rpartition('a')[0]¦$S.removeprefix($Q)¦f'{$V}-{$C}'¦str($I)¦$Q.join($L)[:9]¦$L[$D]¦\
            $L[$I]¦($S if $B else $S)¦($S or $Q)¦(maybe or $S)¦maybe.strip()¦max($L, default=$Q)¦\
            next((w for w in $L if $B), $Q)",
    },
    Rule {
        symbol: 'I',
        simple: 3,
        choices: "$C¦$C¦$D¦len($S)¦len($L)¦len(seen)¦len(table)¦($I + $D)¦($I - $I)¦($I % 2)¦\
            ($I // 2)¦($C * $D)¦(6 // $I)¦min($I, $D)¦max($I, $I)¦abs($I)¦$S.find($Q)¦\
            $S.count('a')¦int($S[:1])¦table.get($S, 0)¦table[$S]¦sum(1 for w in $L if $B)¦\
            $L.index($S)",
    },
    Rule {
        symbol: 'B',
        simple: 5,
        choices: "$V¦$C < $D¦$C >= 2¦$V == $Q¦$Q in $V¦$I <= $I¦$I == $D¦$S != $S¦$S < $S¦\
            $S in $S¦$S in $L¦$S not in seen¦$S in table¦$S.startswith($Q)¦$S.endswith(('a', $Q))¦\
            $L¦$L == $L¦$S.isdigit()¦len($V) <= $D¦maybe is None¦(not $B)¦($B and $B)¦($B or $B)¦\
            any($B for w in $L)¦all($B for w in $L)",
    },
    Rule {
        symbol: 'L',
        simple: 5,
        choices: "$X¦$X¦ask_words()¦$V.split()¦[$Q, $V]¦$S.splitlines()¦$S.split(' ', $D)¦$L[:$D]¦\
            $L[$D:]¦$L[$I:$I]¦$L[::-1]¦$L[::2]¦($L + [$S])¦sorted($L)¦sorted($L, key=len)¦\
            sorted(seen)¦list(table)¦list($S[:3])¦[$S for w in $L]¦[w for w in $L if $B]¦\
            ($L if $B else $L)¦list(dict.fromkeys($L))¦[a + b[:1] for a, b in zip($L, $L)]",
    },
    Rule {
        symbol: 'A',
        simple: 0,
        choices: "send($S)¦send($S)¦send($V)¦send(w)¦$V = send($Q)¦$V = $S¦$V = $S¦$V += $Q¦\
            $C = $I¦$C += 1¦$C += 1¦$C -= 1¦$X = $L¦$X.append($S)¦$X.append(w)¦$X += ask_words()¦\
            $X.insert($D, $S)¦$V = $X.pop()¦$X[$D] = $S¦$X.sort()¦$X.clear()¦seen.add($S)¦\
            seen.discard($S)¦table[$S] = $I¦table[w] = table.get(w, 0) + 1¦table.pop($S, 0)¦\
            maybe = $S¦maybe = None¦s, t = t, s¦s, t = $L¦w, *$X = $L¦print($S, $I, $L)¦assert $B¦\
            $X = $X¦xs, ys = ys, xs¦sorted([maybe, $S])¦''.join([maybe for w in $L])¦\
            $X.extend(send(w) for w in ask_words())¦$X.remove($S)¦$X.reverse()¦\
            if $B: send('#')¦if $B: send('#')¦s, t, w = t, w, $Q¦n, k = k, n + 1¦t = w¦w = $Q",
    },
    Rule {
        symbol: 'F',
        simple: 0,
        choices: "for w in $L:¦for w in $L:¦for w in ask_words():¦for w in $L[:3]:¦\
            for $C in range($I % 40):¦for $C, w in enumerate($L):¦\
            for w, $C in list(table.items()):¦while w := ask():¦while (k := k + 1) < 4 and ask():",
    },
    Rule {
        symbol: 'E',
        simple: 0,
        choices: "except Exception:¦except RuntimeError as error:\n\tw = str(error)¦\
            except (LookupError, ValueError):¦\
            except (ArithmeticError, AttributeError, TypeError):¦finally:",
    },
];

/// The body of a `main`.
pub fn plan(rng: &mut Rng) -> String {
    let blocks: String = (0..rng.usize(1..3)).map(|_| block(rng, 3, false)).collect();
    expand(rng, OPENING, 0) + &blocks + &expand(rng, PROBES, 1)
}

pub fn script(rng: &mut Rng) -> Script {
    let words = ["a", "b", "ab", "-", "-a", "A", "2", "0", "é", " ", " ", " ", "\n", "\n"];
    let failures = rng.choice([0, 0, 2, 5]).unwrap();
    let reply = |_| {
        let most = rng.choice([1, 2, 4, 12]).unwrap();
        let text = (0..rng.usize(..=most)).map(|_| rng.choice(words).unwrap()).collect();
        (rng.usize(..10) >= failures).then_some(text)
    };
    (0..12).map(reply).collect()
}

fn expand(rng: &mut Rng, template: &str, depth: u32) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let rule = RULES.iter().find(|rule| piece.starts_with(rule.symbol)).unwrap();
        let mut choices: Vec<_> = rule.choices.split('¦').collect();
        if rule.simple > 0 && (depth == 0 || rng.usize(..3) == 0) {
            choices.truncate(rule.simple);
        }
        let choice = rng.choice(choices).unwrap();
        text += &(expand(rng, choice, depth.saturating_sub(1)) + &piece[1..]);
    }
    text
}

fn block(rng: &mut Rng, depth: u32, in_loop: bool) -> String {
    (0..rng.usize(1..3)).map(|_| statement(rng, depth, in_loop)).collect()
}

fn statement(rng: &mut Rng, depth: u32, in_loop: bool) -> String {
    let under = |rng: &mut Rng, head: &str, in_loop| {
        let head = expand(rng, head, 2).replace('\t', "    ");
        block(rng, depth - 1, in_loop).lines().fold(head, |text, line| text + "\n    " + line)
            + "\n"
    };
    match rng.usize(if depth == 0 { 7 } else { 0 }..14) {
        0 => under(rng, "if $B:", in_loop),
        1 => under(rng, "if $B:", in_loop) + &under(rng, "else:", in_loop),
        2 | 3 => under(rng, "$F", true),
        4 => under(rng, "$F", true) + &under(rng, "else:", in_loop),
        5 => under(rng, "try:", in_loop) + &under(rng, "$E\n\tsend('#')", in_loop),
        6 if depth == 3 => {
            let head = "def helper(w):\n\tnonlocal s, t, n, k, xs, ys, maybe";
            under(rng, head, false) + &expand(rng, "helper($S)\nfor w in $L:\n    helper(w)\n", 1)
        }
        7 | 8 if in_loop => {
            let jump = rng.choice(["break", "continue", "return"]).unwrap();
            expand(rng, "if $B:\n    ", 1) + jump + "\n"
        }
        _ => expand(rng, "$A\n", 3),
    }
}
