//! A layer in memory, and a world that answers from a script.

use gitsworn_plan::{
    Answer, Call, Data, Ending, Layers, Natives, Plan, Proof, Proved, SourceFile, Step, World, Z3,
};

pub const LAYER: &str = "tools.lab.trusted.layer";

/// One reply for each call, where `None` is a failure. Later calls get empty replies.
pub type Script = Vec<Option<String>>;

/// What a run did.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// Each effect's name, and the text that it was sent.
    pub calls: Vec<(String, String)>,
    pub printed: String,
    /// The class of the exception that ended it.
    pub raised: Option<String>,
}

struct Lab;

impl Layers for Lab {
    fn package(&self, name: &str) -> Result<Option<Vec<(String, SourceFile)>>, String> {
        let layer = SourceFile::new("layer.py", include_str!("layer.py"));
        Ok((name == "tools.lab.trusted").then(|| vec![("layer".into(), layer)]))
    }
}

impl Natives for Lab {
    fn test(&self, _: &str, args: &[Data], _: bool) -> Answer {
        let holds = match &args[0] {
            Data::Text { text, data_from } => *data_from == Some(0) || !text.starts_with('-'),
            Data::Prefix { text, is_data } if text.is_empty() => *is_data,
            Data::Prefix { text, .. } => !text.starts_with('-'),
            _ => false,
        };
        if holds { Answer::Holds } else { Answer::Fails("it begins with a dash".into()) }
    }

    fn admit(&self, _: &Call) -> Result<(), String> {
        Ok(())
    }
}

struct Recorder<'a> {
    script: &'a [Option<String>],
    trace: Trace,
}

impl World for Recorder<'_> {
    fn perform(&mut self, call: &Call) -> Result<Data, String> {
        let reply = self.script.get(self.trace.calls.len()).map_or(Some(""), Option::as_deref);
        let (name, sent) = (call.effect.name(), call.args.first().and_then(Data::as_str));
        self.trace.calls.push((name.into(), sent.unwrap_or_default().into()));
        let reply = reply.ok_or("-failed")?;
        Ok(match name {
            "ask_words" => Data::List(reply.split_whitespace().map(Data::text).collect()),
            _ => Data::text(reply),
        })
    }

    fn print(&mut self, text: &str) {
        self.trace.printed.push_str(text);
    }
}

pub fn z3() -> Z3 {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = || gitsworn_process::find_program("z3", &path);
    let program = std::env::var_os("GITSWORN_Z3").map(Into::into).or_else(on_path);
    let program = program.filter(|program| program.is_file());
    assert!(program.is_some(), "these tests need Z3: put `z3` on PATH, or set GITSWORN_Z3");
    Z3 { program, environment: vec![("PATH".into(), path)] }
}

/// Random plans ask hard questions about strings, on which Z3 would spend all its time.
pub fn hasty_z3() -> Z3 {
    let Z3 { program, mut environment } = z3();
    environment.extend(program.map(|program| ("Z3".into(), program.into())));
    Z3 {
        program: Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/plan/hasty-z3").into()),
        environment,
    }
}

/// `main`, with this body.
pub fn function(body: &str) -> String {
    body.lines().fold("def main():\n".into(), |text, line| text + "    " + line + "\n")
}

/// The plan with this body, under one of the layer's contracts or under none.
pub fn load(body: &str, contract: Option<&str>) -> Plan<'static> {
    let guarantee = contract.map(|it| format!("@clauz3.guarantee(layer.{it})\n"));
    let text = format!(
        "import clauz3\nfrom tools.lab.trusted import layer\n\
         from {LAYER} import ask, ask_words, send\n{}{}",
        guarantee.unwrap_or_default(),
        function(body)
    );
    Plan::load(SourceFile::new("plan.py", &text), "main", &Lab, &Lab)
}

pub fn prove(body: &str, contract: Option<&str>) -> Proof<'static> {
    load(body, contract).prove(&z3())
}

pub fn messages(proof: &Proof) -> String {
    proof.problems().iter().map(|it| &*it.message).collect::<Vec<_>>().join("; ")
}

/// What a run did, or why it was stopped. The proof must have foreseen each of its calls.
pub fn run(plan: &Proved, script: &[Option<String>]) -> Result<Trace, String> {
    let mut recorder = Recorder { script, trace: Trace::default() };
    let report = plan.run(&mut recorder);
    for Step { call, .. } in &report.steps {
        if !plan.possible_calls().iter().any(|possible| fits(call, possible)) {
            return Err(format!("the proof did not foresee {call}, with {:?}", call.args));
        }
    }
    match report.ending {
        Ending::Returned(_) => Ok(recorder.trace),
        Ending::Raised { class, .. } => Ok(Trace { raised: Some(class.into()), ..recorder.trace }),
        Ending::Stopped(problems) => Err(problems[0].message.clone()),
    }
}

/// Whether a real call is at this place, has this text, and is data wherever this says so.
fn fits(real: &Call, possible: &Call) -> bool {
    let Some(Data::Text { text: sent, data_from: mark }) = real.args.first() else {
        return real.span == possible.span;
    };
    let is_data_by = |at: Option<usize>| at.is_none_or(|at| mark.is_some_and(|mark| mark <= at));
    real.span == possible.span
        && match &possible.args[0] {
            Data::Text { text, data_from } => sent == text && is_data_by(*data_from),
            Data::Prefix { text, is_data } => {
                sent.starts_with(text) && is_data_by(is_data.then_some(text.len()))
            }
            other => *other == Data::Unknown,
        }
}
