//! What is proved of words that are not known holds for the real ones.

use fastrand::Rng;
use gitsworn_git::grammar::{
    Action, Argument, Rest, Word, check_data, classify, classify_literal, commands,
};

use crate::generate::{command_line, effort, seed, value};

const CWD: &str = "/srv/repo";

/// Data starts where a word has a `|`.
fn check(line: &str) -> Result<(), String> {
    let argument = |word: &str| Argument { text: word.replace('|', ""), data_from: word.find('|') };
    let words: Vec<_> = line.split_whitespace().map(argument).collect();
    check_data(&words[0], &words[1..], CWD)
}

#[test]
fn operands_and_values_are_admitted() {
    let lines = "show --stat |abc, log |v1..HEAD, log --author=|-x, log -n |5, log -|5, log -n|5, \
        branch --list |x, show |abc:file, add -- |-rf, commit -m |--amend, add |/srv/repo/a, \
        config --get |core.pager, config user.name |--global, fetch |origin |main, reflog |main, \
        clone https://example.com/|a, log --format=|%H, tag -d |é, frob |x";
    for line in lines.split(", ") {
        assert_eq!(check(line), Ok(()), "{line}");
    }
}

#[test]
fn data_that_would_steer_git_is_refused() {
    let lines = "|status, show |--output=x, log |--all, log |--, log -|p, log -|, log -|5p, \
        log -n| --all, log --|all, log --grep |-q, remote |show, remote |frob, stash |list, \
        reflog |expire, config |edit, config |user.name x, add |../a, add a/|../../repo/b, \
        add |/etc/a, log --output=|.git/config, log --format=%|G?, merge -s |mine, \
        fetch |ext::x, fetch |https://example.com/a, fetch origin |+a:b, tag -n|-1 x, frob |-x, \
        stash list -- |--output=x, checkout |-";
    for line in lines.split(", ") {
        assert!(check(line).is_err(), "{line}");
    }
}

/// Forgets the end of some words, and turns some into runs. Returns the real arguments too.
fn abstract_words(rng: &mut Rng, line: &[String], rests: &[Rest]) -> (Vec<Word>, Vec<Argument>) {
    let (mut words, mut arguments) = (Vec::new(), Vec::new());
    for text in line {
        let cut = match rng.u8(0..8) {
            0 | 1 => Some(0),
            2 => Some(rng.usize(0..=text.len())),
            3 => text.find('=').map(|equals| equals + 1),
            _ => None,
        };
        let rest = *rng.choice(rests).unwrap();
        let mut word =
            cut.map_or(Word::literal(text), |cut| Word { rest, ..Word::literal(&text[..cut]) });
        word.repeated = rng.u8(0..10) == 0;
        for copy in 0..if word.repeated { rng.usize(0..8) } else { 1 } {
            let is_fresh = cut.is_some() && copy > 0;
            let text = if is_fresh { word.text.clone() + &value(rng) } else { text.clone() };
            arguments.push(Argument { text, data_from: cut.filter(|_| rest == Rest::Data) });
        }
        words.push(word);
    }
    (words, arguments)
}

fn assert_law(rests: &[Rest]) {
    let mut rng = Rng::with_seed(seed());
    let mut tested = 0;
    for command in (0..300 * effort()).flat_map(|_| commands()) {
        let line = command_line(&mut rng, command);
        let (words, arguments) = abstract_words(&mut rng, &line[1..], rests);
        let subcommand = Argument { text: line[0].clone(), data_from: None };
        let cwd = Some(CWD).filter(|_| rng.u8(0..4) > 0);
        let proved = classify(&Word::literal(&line[0]), &words, cwd);
        if proved.may(Action::Opaque)
            || words.iter().all(|word| word.rest == Rest::Nothing)
            || check_data(&subcommand, &arguments, CWD).is_err()
        {
            continue;
        }
        tested += 1;
        let real = classify_literal(&line[0], &arguments, CWD);
        let case = || format!("{}: {words:?} as {arguments:?}", line[0]);
        for action in Action::ALL {
            assert!(proved.may(action) || !real.may(action), "{:?}, {}", real.why(action), case());
        }
        for root in ["/srv", CWD] {
            let found = real.place_outside(root, Some(CWD));
            let foreseen = proved.place_outside(root, cwd).is_some();
            assert!(foreseen || found.is_none(), "{found:?}, {}", case());
        }
    }
    println!("{tested} cases");
    assert!(tested > 1500, "only {tested} cases were tested");
}

#[test]
fn admitted_data_does_nothing_that_was_not_proved() {
    assert_law(&[Rest::Data]);
}

#[test]
fn unknown_text_does_nothing_that_was_not_proved() {
    assert_law(&[Rest::Unknown]);
}

#[test]
fn data_and_unknown_text_can_be_mixed() {
    assert_law(&[Rest::Data, Rest::Unknown]);
}
