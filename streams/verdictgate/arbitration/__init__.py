"""Which hit to believe: a Case, a policy and the models in; a Verdict out.

Read this first, then `hearing.py`, which runs the stages, and `arbiter.py`, which concludes.

The model
---------

A case may hold thousands of sentences, and the cross-encoder has time for only a few. So
each stage keeps fewer things than the one before it, and knows more about each:

    Hit        what a retriever sent
    Evidence   a hit that this user may be shown, with its authority and age
    Sentence   the least of it that can be quoted
    Passage    a promising sentence with its neighbours, as the cross-encoder reads it
    Finding    a sentence that was read, with the Value that it gives: an amount, date, name or yes
    Claim      a finding that may be used, with the claims of other hits that agree
    Ruling     the winning claim, and the path through the tree that chose it

The stages
----------

Each is a module, and those in brackets serve it. A star marks a trained model from `rankers`.

     1   question     works out what kind of answer is wanted, and about when
     2   evidence     bars the hits that may not be used (trust, scores, versions)
     3   sentences    cuts the rest up, and finds the question's terms in them
     4 * shortlist    rates the promise of the best few, by cheap features
     5   passages     spends the reading budget on the most promising
     6 * findings     takes the value and relevance of each sentence read (close_reading, values)
     7   claims       drops what cannot answer, and finds allies (bearing, assessment, independence)
     8 * disputes     rates whether two different values really disagree
     9 * credibility  rates each claim beside the others
    10   contest      divides the evidence between rivals
    11   tree         picks live or RAG, by whitelist, RAG confidence and time decay
    12   answer       chooses the sentences to quote
    13 * confidence   gives the chance that they are right; under the policy's bar, we decline
    14   provenance   writes the answer and its citations, masked (citing, codes)

At `Level.NO_NEURAL` the same stages run with no cross-encoder, and what it would have measured is
NaN. `ablations` is no stage: it holds the simpler methods that `verdictgate evaluate` compares.

Five numbers
------------

All run from 0 to 1, and each answers another question:

    promise      Is this sentence worth reading?
    relevance    Does it answer the question, whoever published it?
    credibility  Should it be believed, given its source, its age and who agrees?
    share        How much of the evidence is on its side, against its strongest rival?
    chance       Does the evidence hold a right answer? Times the share, this is `confidence`.

Before you change anything
--------------------------

The trees find their features by name, and learnt from the values that this code gave. After a
change to a feature's name or value, or to the text tools that it rests on, retrain `models/ranker`.
"""

from verdictgate.arbitration.arbiter import Arbiter

__all__ = ["Arbiter"]
