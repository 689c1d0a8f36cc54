#include "app/window/teaching/lessonbar.h"

#include "app/session/document/workspace.h"
#include "app/session/teaching/lessonrun.h"
#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/markup.h"
#include "views/scene/qttext.h"
#include "views/widgets/results/glossarylabel.h"

namespace coalescope {
LessonBar::LessonBar(LessonRun& run, Workspace& workspace, QWidget* parent)
    : QFrame(parent)
    , m_run(run)
    , m_heading(makeLabel({}, "section"))
    , m_text(new GlossaryLabel("Lesson text"))
    , m_prompt(new GlossaryLabel("Lesson prompt"))
    , m_guess(named(new QLineEdit, "Your answer"))
    , m_reveal(makeButton("Reveal"))
    , m_solution(makeButton("Show a solution"))
    , m_result(new GlossaryLabel("Lesson result"))
    , m_back(named(makeButton("Back"), "Previous page"))
    , m_next(named(makeButton("Next"), "Next page"))
    , m_name(named(new QLineEdit, "Your name"))
    , m_handIn(makeButton("Hand in…", "Save your answers as one file for your teacher"))
{
    setProperty("role", "lesson");
    QPushButton* reset = named(makeButton("Reset", "Bring back this page's scenario"), "Reset page");
    QPushButton* leave = named(makeButton("Leave"), "Leave the lesson");
    m_heading->setObjectName("Lesson heading");
    m_heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_guess->setPlaceholderText("your answer");
    m_guess->setFixedWidth(metrics::drawerHeight / 2);
    m_name->setPlaceholderText("your name");
    m_name->setMaxLength(longestStudentName);
    m_name->setFixedWidth(metrics::drawerHeight / 2);
    m_next->setProperty("role", "primary");
    QVBoxLayout* column = makeColumn(this);
    column->setContentsMargins(static_cast<int>(metrics::margin), static_cast<int>(metrics::gap), metrics::panelPadding,
                               static_cast<int>(metrics::space));
    column->setSpacing(static_cast<int>(metrics::gap) / 2);
    for (QHBoxLayout* row : {makeRow({m_heading, m_name, m_handIn, leave, reset, m_back, m_next}), makeRow({m_text}),
                             makeRow({m_prompt, m_guess, m_reveal, m_solution}), makeRow({m_result})}) {
        row->setStretch(0, 1);
        column->addLayout(row);
    }

    QHBoxLayout* choices = makeRow({nullptr});
    column->insertLayout(column->count() - 1, choices);
    for (int index = 0; index < mostChoices; ++index) {
        QPushButton* button
            = m_choices.emplace_back(named(makeButton({}), QString("Choice %1").arg(QChar('A' + index))));
        button->setMinimumWidth(metrics::controlHeight);
        choices->insertWidget(index, button);
        connect(button, &QPushButton::clicked, &run, [&run, index] { run.choose(index); });
    }
    setLargeType(false);
    hide();

    const auto reveal = [&workspace, &run] {
        if (!run.homework())
            workspace.view.setCostHidden(false);
    };
    connect(m_guess, &QLineEdit::textEdited, &run, &LessonRun::typeAnswer);
    connect(m_name, &QLineEdit::textEdited, this, [&run](const QString& name) { run.homework()->setName(name); });
    connect(m_handIn, &QPushButton::clicked, this, &LessonBar::handInRequested);
    connect(m_reveal, &QPushButton::clicked, this, reveal);
    connect(m_guess, &QLineEdit::returnPressed, this, reveal);
    connect(m_guess, &QLineEdit::textChanged, this,
            [this](const QString& guess) { m_reveal->setText(guess.isEmpty() ? "Reveal" : "Check"); });
    connect(m_solution, &QPushButton::clicked, &run, &LessonRun::showSolution);
    connect(reset, &QPushButton::clicked, &run, &LessonRun::resetPage);
    connect(leave, &QPushButton::clicked, &run, &LessonRun::stop);
    connect(m_back, &QPushButton::clicked, this, [&run] { run.turnPage(-1); });
    connect(m_next, &QPushButton::clicked, this, [this, &run] {
        if (run.homework() && run.isOnLastPage())
            emit handInRequested();
        else if (!run.turnPage(1))
            run.stop();
    });

    connect(&run, &LessonRun::runningChanged, this, &QWidget::setVisible);
    connect(&run, &LessonRun::pageOpened, this, &LessonBar::showPage);
    connect(&run, &LessonRun::changed, this, &LessonBar::showWords);
}

void LessonBar::setLargeType(bool large)
{
    const int size = large ? type::lectureSize : type::subline.size;
    m_text->setFont(fontOf(type::body.sized(size)));
    m_result->setFont(fontOf(type::body.sized(size)));
    m_prompt->setFont(fontOf(type::paneTitle.sized(size)));
    for (QPushButton* choice : m_choices)
        choice->setFont(fontOf(type::body.sized(large ? size : type::body.size)));
}

void LessonBar::showPage()
{
    const Lesson& lesson = *m_run.lesson();
    const Homework* homework = m_run.homework();
    QString place = QString("%1 of %2").arg(m_run.pageIndex() + 1).arg(lesson.pages.size());
    if (homework && m_run.page().hasTask())
        place += " · " + qt(counted(static_cast<std::uint64_t>(m_run.page().worth()), "point"));
    // An assignment's buttons leave little room, and its title is the first thing to spare.
    m_heading->setText(homework ? place + " · " + qt(lesson.title) : qt(lesson.title) + " · " + place);
    m_back->setEnabled(m_run.pageIndex() > 0 || m_run.previousLesson());
    m_name->setVisible(homework);
    m_handIn->setVisible(homework);
    m_name->setText(homework ? qt(homework->handIn().name) : QString());
    if (m_run.isOnLastPage())
        m_next->setText(m_run.nextLesson() ? "Next lesson" : "Finish");
    else
        m_next->setText("Next");
    m_guess->setText(homework ? qt(homework->workOn(m_run.pageIndex()).answer) : QString());
}

void LessonBar::showWords()
{
    if (!m_run.lesson())
        return;
    const std::optional<LessonRun::Words>& words = m_run.words();
    m_text->setWords(words ? words->text : "…");
    m_prompt->setWords(words ? words->prompt : QString());
    m_guess->setVisible(m_run.awaitsAnswer() && m_run.page().choices.empty());
    m_reveal->setVisible(m_run.awaitsAnswer() && !m_run.homework());
    m_solution->setVisible(m_run.page().solution.has_value());
    m_result->setWords(m_run.feedback(m_guess->text().trimmed()));
    showChoices();
}

void LessonBar::showChoices()
{
    const std::size_t count = m_run.words() ? m_run.words()->choices.size() : 0;
    for (std::size_t index = 0; index < m_choices.size(); ++index) {
        QPushButton* button = m_choices[index];
        button->setVisible(index < count);
        if (index >= count)
            continue;
        const QString text = withoutMarkup(m_run.words()->choices[index].text);
        button->setText(QString("%1. %2").arg(QChar('A' + static_cast<int>(index)), QString(text).replace('&', "&&")));
        button->setAccessibleDescription(text);
        button->setToolTip(plainTip(text));
        const bool isRight = m_run.page().choices[index].isRight;
        const char* mark = m_run.homework() ? "primary" : "wrong";
        const char* picked = m_run.chosen() == static_cast<int>(index) ? mark : "";
        setStyleProperty(button, "role", isRight && !m_run.awaitsAnswer() ? "right" : picked);
    }
}

} // namespace coalescope
