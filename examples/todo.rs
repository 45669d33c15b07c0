//! A to-do list with a live total, a text field bound both ways, undo and redo, and saving as JSON.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::io::{self, Write};
use std::rc::Rc;

use objc_core::prelude::*;
use objc_core::{Archive, MembersChange, MutableArray};

#[objc_class]
#[derive(Default)]
struct Task {
    #[objc_property]
    title: RefCell<String>,
    #[objc_property(validate = |_, hours| if hours >= 0.0 { Ok(hours) } else { Err("hours cannot be negative") })]
    hours: Cell<f64>,
}

#[objc_class]
#[derive(Default)]
struct TodoList {
    #[objc_property]
    tasks: RefCell<Vec<Id<Task>>>,
}

#[objc_class]
#[derive(Default)]
struct TextField {
    #[objc_property]
    text: RefCell<String>,
}

/// The changes that undo and redo would make, the next one last.
#[derive(Default)]
struct History {
    undo: Vec<MembersChange<Id<Task>>>,
    redo: Vec<MembersChange<Id<Task>>>,
}

/// Undoes or redoes one change. Its observer records it as any other, so the history is set aside meanwhile.
fn replay(history: &RefCell<History>, tasks: &MutableArray<Id<Task>>, is_undo: bool) -> Result<(), objc_core::Error> {
    let mut kept = history.take();
    let (from, to) = if is_undo { (&mut kept.undo, &mut kept.redo) } else { (&mut kept.redo, &mut kept.undo) };
    let outcome = from.pop().map_or(Ok(()), |change| tasks.apply(change));
    to.append(&mut history.take().undo);
    history.replace(kept);
    outcome
}

/// Runs the example.
pub fn run(out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    let (list, total, editor) = (TodoList::new(), TextField::new(), TextField::new());
    let (tasks, history) = (list.mutable_array_for_key(TodoList::TASKS)?, Rc::new(RefCell::new(History::default())));
    let recorder = history.clone();
    let _recording = list.observe_members(TodoList::TASKS, move |change| {
        recorder.borrow_mut().undo.push(change.clone().inverse());
        recorder.borrow_mut().redo.clear();
    })?;
    let _total = total.bind("text", &list, "tasks.@sum.hours").map(|hours: f64| format!("{hours} hours")).start()?;
    let mut show = |step: &str, list: &TodoList| -> Result<(), Box<dyn Error>> {
        Ok(writeln!(out, "{step}: {:?}, {}", list.value_for_key::<Vec<String>>("tasks.title")?, total.text())?)
    };

    for (title, hours) in [("Write", 3.0), ("Review", 2.0)] {
        tasks.push(Id::new(TaskIvars { title: RefCell::new(title.into()), hours: hours.into() }))?;
    }
    show("added", &list)?;

    let first = tasks.get(0)?;
    let binding = editor.bind(TextField::TEXT, &first, Task::HOURS).map(|hours: f64| hours.to_string());
    let _editing = binding.filter_map_back(|text: String| text.parse::<f64>().ok()).start()?;
    for typed in ["4.5", "-1"] {
        editor.set_text(typed.into());
        show(&format!("typed {typed}, which leaves {}", editor.text()), &list)?;
    }

    tasks.move_member(1, 0)?;
    tasks.remove(1)?;
    show("moved and removed", &list)?;
    for is_undo in [true, true, false] {
        replay(&history, &tasks, is_undo)?;
        show(if is_undo { "undone" } else { "redone" }, &list)?;
    }

    let json = serde_json::to_string(&Archive::of(&list)?)?;
    let loaded: Id<TodoList> = serde_json::from_str::<Archive>(&json)?.restore(&[TodoList::class(), Task::class()])?;
    writeln!(out, "saved: {json}")?;
    writeln!(out, "loaded: {} hours", loaded.value_for_key(TodoList::TASKS.sum(Task::HOURS))?)?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    run(&mut io::stdout())
}
