//! The isa and superclass graph, as Graphviz and as Mermaid.

use std::fmt::Write;

use super::text::visible;
use crate::hash::{HashMap, HashSet};
use crate::object::{AnyObject, Class, Flags};

/// A drawing of some classes and objects, with every class and metaclass that their isa and superclass pointers reach.
///
/// The text holds no addresses, so the same classes and objects always give the same text.
///
/// ```
/// use objc_core::{ClassGraph, prelude::*};
///
/// let graph = ClassGraph::new().class(NSError::class()).object("plain", &NSObject::new());
/// assert!(graph.to_graphviz().starts_with("digraph"));
/// assert!(graph.to_mermaid().starts_with("flowchart"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ClassGraph {
    /// The class of each pair that was asked for.
    classes: Vec<&'static Class>,
    objects: Vec<(String, &'static Class)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Object,
    Class,
    Metaclass,
}

struct Node {
    id: String,
    lines: Vec<String>,
    kind: Kind,
    is_generated: bool,
    /// The length of the superclass chain of its class, or of the class of its pair.
    row: u32,
    isa: String,
    superclass: Option<String>,
}

impl Node {
    fn fill(&self) -> &'static str {
        match self.kind {
            _ if self.is_generated => "#ffe0b2",
            Kind::Object => "#dcedc8",
            Kind::Class => "#d6e6fa",
            Kind::Metaclass => "#e8def5",
        }
    }
}

impl ClassGraph {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a class and its metaclass. Either of the pair will do.
    pub fn class(mut self, class: &Class) -> Self {
        self.classes.push(class.instance_class());
        self
    }

    /// Adds an object under `label`, with the isa that it has now: a generated subclass, if it is hooked or observed.
    /// A class object is drawn as its class, under that name.
    pub fn object(mut self, label: &str, object: &AnyObject) -> Self {
        let isa = object.isa();
        self.objects.extend((!isa.is_metaclass()).then(|| (label.to_owned(), isa)));
        self.class(isa)
    }

    /// The graph in Graphviz's language, for `dot -Tsvg`. Superclass arrows are solid, and isa arrows dashed.
    #[must_use]
    pub fn to_graphviz(&self) -> String {
        let mut out = String::from(concat!(
            "digraph classes {\n",
            "  graph [rankdir=BT, nodesep=0.6, ranksep=0.5, fontname=Helvetica, fontsize=11];\n",
            "  label=\"\\nsolid arrow: superclass      dashed arrow: isa\";\n",
            "  node [shape=box, style=filled, fontname=Helvetica, fontsize=12, margin=\"0.15,0.08\"];\n",
        ));
        let nodes = self.nodes();
        for row in nodes.chunk_by(|left, right| left.row == right.row) {
            for node in row {
                let lines: Vec<_> = node.lines.iter().map(|line| graphviz_text(line)).collect();
                let shape = if node.kind == Kind::Object { ", shape=ellipse, margin=0.05" } else { "" };
                // Each line is a string of its own, because Graphviz limits the length of one.
                let label = lines.join("\\n\" + \"");
                _ = writeln!(out, "  {} [label=\"{label}\", fillcolor=\"{}\"{shape}];", node.id, node.fill());
            }
            // One object fits beside one pair. In a fuller row their arrows would overlap, so they hang below it.
            let level = row.iter().filter(|node| node.kind != Kind::Object || row.len() == 3);
            _ = writeln!(out, "  {{ rank=same; {} }}", Vec::from_iter(level.map(|node| &*node.id)).join("; "));
        }
        // The arrows have no labels: `dot` routes labelled arrows badly within a row.
        for Node { id, isa, superclass, row, .. } in &nodes {
            _ = writeln!(out, "  {id} -> {isa} [style=dashed, color=gray45];");
            // The weight keeps a chain of superclasses straight. The root metaclass's arrow points back along its row.
            let placing = if *row == 0 { "constraint=false" } else { "weight=10" };
            if let Some(superclass) = superclass {
                _ = writeln!(out, "  {id} -> {superclass} [{placing}];");
            }
        }
        out + "}\n"
    }

    /// The graph as a Mermaid flowchart, which GitHub draws from a `mermaid` code block.
    #[must_use]
    pub fn to_mermaid(&self) -> String {
        let (mut out, nodes) = (String::from("flowchart BT\n"), self.nodes());
        for node in &nodes {
            let lines: Vec<_> = node.lines.iter().map(|line| mermaid_text(line)).collect();
            let (open, close) = if node.kind == Kind::Object { ("(", ")") } else { ("[", "]") };
            _ = writeln!(out, "  {}{open}\"{}\"{close}", node.id, lines.join("<br>"));
            _ = writeln!(out, "  style {} fill:{},color:#000", node.id, node.fill());
        }
        for Node { id, isa, superclass, .. } in &nodes {
            _ = writeln!(out, "  {id} -. isa .-> {isa}");
            if let Some(superclass) = superclass {
                _ = writeln!(out, "  {id} -- superclass --> {superclass}");
            }
        }
        out
    }

    /// Every pair that is reached, from the roots down and then by name.
    fn pairs(&self) -> Vec<&'static Class> {
        let (mut pairs, mut seen) = (Vec::new(), HashSet::default());
        for class in &self.classes {
            pairs.extend(class.ancestors().take_while(|above| seen.insert(above.address())));
        }
        pairs.sort_by_key(|class| (class.depth(), class.name()));
        pairs
    }

    /// The nodes, row by row.
    fn nodes(&self) -> Vec<Node> {
        let pairs = self.pairs();
        let numbers: HashMap<_, _> = pairs.iter().map(|class| class.address()).zip(0_usize..).collect();
        let id = |class: &Class| {
            format!(
                "{}{}",
                if class.is_metaclass() { "meta" } else { "class" },
                numbers[&class.instance_class().address()]
            )
        };
        let objects = self.objects.iter().enumerate().map(|(number, (label, isa))| Node {
            id: format!("object{number}"),
            lines: wrapped(label),
            kind: Kind::Object,
            is_generated: false,
            row: isa.depth(),
            isa: id(isa),
            superclass: None,
        });
        let both = pairs.iter().flat_map(|class| [(*class, Kind::Class), (class.isa(), Kind::Metaclass)]);
        let classes = both.map(|(owner, kind)| {
            let is_generated = owner.instance_class().has(Flags::GENERATED);
            let note = match (kind, is_generated) {
                (Kind::Metaclass, _) => Some("metaclass"),
                (_, true) => Some("generated"),
                _ => None,
            };
            let mut lines = wrapped(owner.name());
            lines.extend(note.map(String::from));
            let (row, superclass) = (owner.instance_class().depth(), owner.superclass().map(id));
            Node { id: id(owner), lines, kind, is_generated, row, isa: id(owner.isa()), superclass }
        });
        let mut nodes: Vec<_> = objects.chain(classes).collect();
        nodes.sort_by_key(|node| node.row);
        nodes
    }
}

const MAX_LINE: usize = 60;

/// At least one line, none of them empty: Mermaid refuses an empty label.
fn wrapped(label: &str) -> Vec<String> {
    let characters: Vec<_> = visible(if label.is_empty() { " " } else { label }).chars().collect();
    characters.chunks(MAX_LINE).map(String::from_iter).collect()
}

/// In a label, Graphviz reads backslash escapes and HTML entities.
fn graphviz_text(line: &str) -> String {
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// In a label, Mermaid reads HTML, Markdown and some of its own statements, so only words are left as they are.
fn mermaid_text(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    for (index, character) in line.char_indices() {
        let (before, after) = (&line[..index], &line[index + character.len_utf8()..]);
        let is_between_words = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        match character {
            '_' if is_between_words => out.push('_'),
            ' ' if is_between_words && !before.ends_with("direction") => out.push(' '),
            _ if character.is_alphanumeric() => out.push(character),
            _ => _ = write!(out, "#{};", u32::from(character)),
        }
    }
    out
}
