# From the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim AS build
# An index with CPU builds of torch makes the image several GB smaller.
ARG PIP_EXTRA_INDEX_URL
RUN python -m venv /opt/lexygen
COPY . /source
RUN /opt/lexygen/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/lexygen /opt/lexygen
RUN useradd --create-home --uid 1000 lexygen && install -d -o lexygen /var/lib/lexygen
ENV PATH=/opt/lexygen/bin:$PATH \
    LEXYGEN_HOME=/var/lib/lexygen \
    HF_HOME=/var/lib/lexygen/models \
    HF_HUB_DISABLE_TELEMETRY=1
USER lexygen
VOLUME /var/lib/lexygen
EXPOSE 8000
HEALTHCHECK --start-period=10m \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["lexygen"]
CMD ["chat", "demo", "--host", "0.0.0.0"]
