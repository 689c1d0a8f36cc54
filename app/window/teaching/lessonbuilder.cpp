#include "app/window/teaching/lessonbuilder.h"

#include "app/session/teaching/choicestext.h"
#include "app/session/teaching/goalstext.h"
#include "app/session/teaching/lessondraft.h"
#include "model/lessons/quantity.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"

#include <QListWidget>
#include <QPlainTextEdit>
#include <QScopedValueRollback>
#include <QScreen>
#include <QShortcut>

namespace coalescope {
namespace {

enum TaskChoice { NoTask, QuestionTask, ChallengeTask, ChoiceTask };

QString pageLabel(int row, const LessonPage& page)
{
    return QString("%1. %2").arg(row + 1).arg(
        qt(page.text + ' ' + page.question + page.challenge).simplified().left(60));
}

TaskChoice taskOf(const LessonPage& page)
{
    if (!page.question.empty())
        return page.quantity.empty() ? ChoiceTask : QuestionTask;
    return page.challenge.empty() ? NoTask : ChallengeTask;
}

} // namespace

LessonBuilder::LessonBuilder(LessonDraft& draft, QWidget* parent)
    : QDialog(parent)
    , m_draft(draft)
    , m_title(named(new QLineEdit, "Lesson title"))
    , m_pages(named(new QListWidget, "Pages"))
    , m_text(named(new QPlainTextEdit, "Page text"))
    , m_task(makeCombo("Task", {"None", "Predict, then reveal", "Challenge", "Multiple choice"}))
    , m_prompt(named(new QLineEdit, "Prompt"))
    , m_quantity(makeCombo("Answer"))
    , m_goals(named(new QLineEdit, "Goals"))
    , m_solution(makeButton("Take the window's scenario as a solution"))
    , m_explanation(named(new QLineEdit, "Explanation"))
    , m_choices(named(new QPlainTextEdit, "Choices"))
    , m_notes(named(new QLineEdit, "Speaker notes"))
    , m_spotlight(makeCombo("Spotlight", {"None", "On lane", "On bank"}))
    , m_spotlit(new NumberBox("Spotlight number"))
    , m_points(new NumberBox("Points"))
{
    setWindowTitle("Build a lesson");
    m_title->setPlaceholderText("The lesson's title");
    QPushButton* tryIt = makeButton("Try it");
    QPushButton* saveIt = named(makeButton("Save…"), "Save the lesson");
    QPushButton* assign = makeButton("Save as assignment…", "A copy for the students, without answers or solutions");
    QPushButton* close = makeButton("Close");
    saveIt->setProperty("role", "primary");
    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    QHBoxLayout* middle = makeRow({makePageList(), makePageForm()});
    middle->setStretch(1, 1);
    middle->setSpacing(metrics::panelPadding);
    column->addWidget(m_title);
    column->addLayout(middle, 1);
    column->addLayout(makeRow({tryIt, nullptr, close, assign, saveIt}));
    resize(720, 340);

    connect(m_title, &QLineEdit::textEdited, &draft, &LessonDraft::setTitle);
    connect(close, &QPushButton::clicked, this, &QDialog::hide);
    connect(saveIt, &QPushButton::clicked, &draft, &LessonDraft::save);
    connect(assign, &QPushButton::clicked, &draft, &LessonDraft::saveAsAssignment);
    connect(tryIt, &QPushButton::clicked, this, [this] { emit tryRequested(m_pages->currentRow()); });
    new QShortcut(QKeySequence::Save, this, [&draft] { draft.save(); });
    new QShortcut(Qt::Key_F6, this, [parent] { parent->activateWindow(); });

    connect(&draft, &LessonDraft::replaced, this, &LessonBuilder::showLesson);
    connect(&draft, &LessonDraft::pageRefused, this, [this](int row) { m_pages->setCurrentRow(row); });
    showLesson();
}

/// It grows with the fields of a task, and must not push its buttons off the screen.
void LessonBuilder::resizeEvent(QResizeEvent*)
{
    if (const int excess = frameGeometry().bottom() - screen()->availableGeometry().bottom(); excess > 0)
        move(x(), std::max(y() - excess, screen()->availableGeometry().top()));
}

QWidget* LessonBuilder::makePageList()
{
    auto* side = new QWidget;
    QPushButton* add = makeButton("Add the window's scenario", "As a new page, after this one");
    QPushButton* up = makeButton("Up");
    QPushButton* down = makeButton("Down");
    QPushButton* remove = makeButton("Remove");
    m_pages->setProperty("role", "boxed");
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QVBoxLayout* column = makeColumn(side);
    column->addWidget(m_pages);
    column->addWidget(add);
    column->addLayout(makeRow({up, down, remove}));
    connect(m_pages, &QListWidget::currentRowChanged, this, &LessonBuilder::showPage);
    connect(add, &QPushButton::clicked, this, [this] {
        const int row = m_pages->currentRow() + 1;
        m_draft.addPage(row);
        listPages(row);
        m_text->setFocus();
    });
    connect(up, &QPushButton::clicked, this, [this] { movePage(-1); });
    connect(down, &QPushButton::clicked, this, [this] { movePage(1); });
    connect(remove, &QPushButton::clicked, this, [this] {
        const int row = m_pages->currentRow();
        if (page() && m_draft.removePage(row))
            listPages(std::min(row, m_pages->count() - 2));
    });
    return side;
}

QWidget* LessonBuilder::makePageForm()
{
    for (const QuantityKind& kind : quantityKinds())
        m_quantity->addItem(qt(capitalized(std::string(kind.meaning)) + " {" + std::string(kind.name) + "}"),
                            qt(kind.name));
    m_text->setTabChangesFocus(true);
    m_choices->setTabChangesFocus(true);
    m_choices->setPlaceholderText("* The right answer\nA wrong one | and why it is wrong");
    m_notes->setPlaceholderText("For the speaker's own screen");
    m_spotlit->setLimits(0, maxLanes - 1);
    m_goals->setPlaceholderText("total.conflicts <= 0, shared_bytes <= 4300");
    m_explanation->setPlaceholderText("Shown after the answer");
    QPushButton* retake = makeButton("Take the window's scenario for this page");

    m_pageForm = new QWidget;
    m_form = makeForm();
    m_pageForm->setLayout(m_form);
    m_form->addRow("Text", m_text);
    m_form->addRow("Scenario", retake);
    m_points->setLimits(0, mostPointsOfTask);
    m_points->setPrefix("points: ");
    m_form->addRow("Task", makeRow({m_task, m_points}));
    m_form->addRow("Prompt", m_prompt);
    m_form->addRow("Answer", m_quantity);
    m_form->addRow("Choices", m_choices);
    m_form->addRow("Goals", m_goals);
    m_form->addRow("Solution", m_solution);
    m_form->addRow("Explanation", m_explanation);
    m_form->addRow("Speaker notes", m_notes);
    m_form->addRow("Spotlight", makeRow({m_spotlight, m_spotlit, nullptr}));
    connect(m_choices, &QPlainTextEdit::textChanged, this, &LessonBuilder::readForm);
    for (NumberBox* box : {m_spotlit, m_points})
        connect(box, &NumberBox::numberEdited, this, &LessonBuilder::readForm);

    connect(m_text, &QPlainTextEdit::textChanged, this, &LessonBuilder::readForm);
    for (QLineEdit* field : {m_prompt, m_goals, m_explanation, m_notes})
        connect(field, &QLineEdit::textChanged, this, &LessonBuilder::readForm);
    for (QComboBox* combo : {m_task, m_quantity, m_spotlight})
        connect(combo, &QComboBox::currentIndexChanged, this, &LessonBuilder::readForm);
    connect(retake, &QPushButton::clicked, this, [this] { m_draft.retakeScenario(m_pages->currentRow()); });
    connect(m_solution, &QPushButton::clicked, this, [this] { m_draft.takeSolution(m_pages->currentRow()); });
    return m_pageForm;
}

const LessonPage* LessonBuilder::page() const
{
    const std::vector<LessonPage>& pages = m_draft.lesson().pages;
    const int row = m_pages->currentRow();
    return row >= 0 && row < std::ssize(pages) ? &pages[static_cast<std::size_t>(row)] : nullptr;
}

void LessonBuilder::showLesson()
{
    m_title->setText(qt(m_draft.lesson().title));
    listPages(0);
}

void LessonBuilder::listPages(int current)
{
    {
        const QSignalBlocker blocker(m_pages);
        m_pages->clear();
        for (const LessonPage& each : m_draft.lesson().pages)
            m_pages->addItem(pageLabel(m_pages->count(), each));
        m_pages->setCurrentRow(current);
    }
    showPage();
}

void LessonBuilder::showPage()
{
    const LessonPage shown = page() ? *page() : LessonPage();
    m_pageForm->setEnabled(page());
    m_text->setPlaceholderText(page() ? "A few sentences. {cost} or {efficiency@sm_20} is filled in by the model, and "
                                        "Markdown gives `code`, **bold** and lists."
                                      : "Set up an access in the main window, then add it as the first page.");
    {
        const QScopedValueRollback showing(m_showing, true);
        m_text->setPlainText(qt(shown.text));
        m_task->setCurrentIndex(taskOf(shown));
        m_prompt->setText(qt(shown.question + shown.challenge));
        if (!shown.quantity.empty() && m_quantity->findData(qt(shown.quantity)) < 0)
            m_quantity->addItem(qt(shown.quantity), qt(shown.quantity));
        m_quantity->setCurrentIndex(std::max(m_quantity->findData(qt(shown.quantity)), 0));
        m_goals->setText(goalsText(shown.goals));
        m_explanation->setText(qt(shown.explanation));
        m_choices->setPlainText(choicesText(shown.choices));
        m_notes->setText(qt(shown.notes));
        m_points->setNumber(shown.worth());
        m_spotlight->setCurrentIndex(shown.spotlight ? static_cast<int>(shown.spotlight->kind) + 1 : 0);
        m_spotlit->setNumber(shown.spotlight.value_or(Spotlight()).index);
    }
    readForm();
}

void LessonBuilder::readForm()
{
    const int task = m_task->currentIndex();
    for (QWidget* field : {m_prompt, m_explanation})
        m_form->setRowVisible(field, task != NoTask);
    m_form->setRowVisible(m_quantity, task == QuestionTask);
    m_form->setRowVisible(m_choices, task == ChoiceTask);
    m_points->setVisible(task != NoTask);
    m_spotlit->setVisible(m_spotlight->currentIndex() > 0);
    m_form->setRowVisible(m_goals, task == ChallengeTask);
    m_form->setRowVisible(m_solution, task == ChallengeTask);
    if (m_showing || !page())
        return;

    LessonPage edited = *page();
    const std::string prompt = m_prompt->text().toStdString();
    edited.text = m_text->toPlainText().toStdString();
    edited.question.clear();
    edited.quantity.clear();
    edited.challenge.clear();
    edited.goals.clear();
    edited.choices.clear();
    edited.notes = m_notes->text().toStdString();
    if (m_points->number() != edited.worth())
        edited.points = static_cast<int>(m_points->number());
    edited.spotlight.reset();
    if (const int kind = m_spotlight->currentIndex(); kind > 0)
        edited.spotlight = {Spotlight::Kind{kind - 1}, static_cast<int>(m_spotlit->number())};
    if (task == ChoiceTask) {
        edited.question = prompt.empty() ? "Which is right?" : prompt;
        edited.choices = parseChoices(m_choices->toPlainText());
    } else if (task == QuestionTask) {
        edited.question = prompt.empty() ? "What does it cost?" : prompt;
        edited.quantity = m_quantity->currentData().toString().toStdString();
    } else if (task == ChallengeTask) {
        edited.challenge = prompt.empty() ? "Meet the goals." : prompt;
        edited.goals = parseGoals(m_goals->text());
    }
    edited.explanation = task == NoTask ? "" : m_explanation->text().toStdString();

    setStyleProperty(m_goals, "invalid", !areReadable(edited.goals));
    m_pages->currentItem()->setText(pageLabel(m_pages->currentRow(), edited));
    m_draft.setPage(m_pages->currentRow(), edited);
}

void LessonBuilder::movePage(int direction)
{
    const int row = m_pages->currentRow();
    if (page() && m_draft.movePage(row, direction))
        listPages(row + direction);
}

} // namespace coalescope
