#include "app/window/teaching/speakernotes.h"

#include "app/session/teaching/lessonrun.h"
#include "model/lessons/quantity.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/scene/theme.h"
#include "views/widgets/results/glossarylabel.h"

#include <QScrollArea>
#include <QShortcut>
#include <QString>
#include <QStringList>
#include <QVBoxLayout>

namespace coalescope {

SpeakerNotes::SpeakerNotes(LessonRun& run, QWidget* parent)
    : QDialog(parent)
    , m_run(run)
    , m_notes(new GlossaryLabel("Notes"))
    , m_answers(new GlossaryLabel("Answers"))
    , m_next(new GlossaryLabel("Coming next"))
{
    setWindowTitle("Speaker notes");
    setAttribute(Qt::WA_ShowWithoutActivating);
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(content, metrics::panelPadding);
    column->setSpacing(metrics::panelPadding);
    for (GlossaryLabel* label : {m_notes, m_answers, m_next})
        column->addWidget(label);
    column->addStretch();
    makeColumn(this)->addWidget(scrolled(content));
    m_notes->setFont(fontOf(type::body.sized(type::lectureSize)));
    m_answers->setFont(fontOf(type::subline));
    m_next->setProperty("role", "note");
    resize(static_cast<int>(metrics::narrowestScene), static_cast<int>(metrics::lectureSceneHeight));

    new QShortcut(Qt::Key_N, this, [this] { hide(); });
    new QShortcut(Qt::Key_PageDown, this, [this] { emit advanceRequested(); });
    new QShortcut(Qt::Key_PageUp, this, [this] { emit retreatRequested(); });
    connect(&run, &LessonRun::changed, this, &SpeakerNotes::showPage);
    connect(&run, &LessonRun::runningChanged, this, &SpeakerNotes::showPage);
    showPage();
}

void SpeakerNotes::showPage()
{
    const Lesson* lesson = m_run.lesson();
    if (!lesson || !m_run.words()) {
        m_notes->setWords(lesson ? "…" : "Notes appear here while a lesson is under way.");
        m_answers->setWords({});
        m_next->setWords({});
        return;
    }

    const LessonRun::Words& words = *m_run.words();
    m_notes->setWords(words.notes.isEmpty() ? "This page has no notes." : words.notes);
    QStringList answers;
    if (!m_run.page().question.empty())
        answers << "**Answer:** " + words.answerText + ". " + words.explanation;
    for (const LessonRun::ChoiceWords& choice : words.choices) {
        if (!choice.why.isEmpty())
            answers << QString("- **%1** %2").arg(choice.text, choice.why);
    }
    m_answers->setWords(answers.join('\n'));

    if (!m_run.isOnLastPage()) {
        const LessonPage& next = lesson->pages.at(static_cast<std::size_t>(m_run.pageIndex()) + 1);
        m_next->setWords("Next: " + qt(statedText(next.title.empty() ? next.text : next.title)));
    } else {
        m_next->setWords(m_run.nextLesson() ? "Next lesson: " + qt(m_run.nextLesson()->title)
                                            : "This is the last page.");
    }
}

} // namespace coalescope
