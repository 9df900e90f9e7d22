ARG BASE=python:3.11-slim-bookworm

FROM $BASE AS build
ENV PATH=/opt/venv/bin:$PATH VERDICTGATE_CACHE=/opt/models
WORKDIR /src
COPY . .
RUN python -m venv /opt/venv \
    && pip install --no-cache-dir --constraint requirements/dev.txt '.[knowledge]'

# A mirror of Hugging Face, if you need one.
ARG HF_ENDPOINT=https://huggingface.co
# Only the int8 models go into the image. Their downloads stay in this stage.
RUN verdictgate warm-up --entailment --embedder && chmod -R a+rX /opt/models

FROM $BASE
RUN groupadd --gid 10001 verdictgate \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/verdictgate verdictgate \
    && install -d -o 10001 -g 10001 /var/lib/verdictgate
COPY --from=build /opt/models /opt/models
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH \
    VERDICTGATE_CACHE=/opt/models \
    VERDICTGATE_DATA_DIR=/var/lib/verdictgate \
    HF_HUB_OFFLINE=1
USER 10001:10001
WORKDIR /var/lib/verdictgate
EXPOSE 8080
ENTRYPOINT ["verdictgate"]
CMD ["serve", "--host=0.0.0.0"]
