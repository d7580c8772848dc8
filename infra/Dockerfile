FROM python:3.11-slim-trixie AS build
# "gpu" adds CUDA for the montecarlo service.
ARG EXTRA=""
WORKDIR /src
COPY requirements.txt ./
RUN python -m venv /opt/hdis && /opt/hdis/bin/pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY shared shared
COPY services services
COPY app app
RUN /opt/hdis/bin/pip install --no-cache-dir -c requirements.txt ".${EXTRA:+[$EXTRA]}"

FROM python:3.11-slim-trixie
# Fonts for buyers' names in scripts other than Latin.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-wqy-microhei && rm -r /var/lib/apt/lists
RUN useradd --uid 1000 hdis && install -d -o hdis -g hdis /data
COPY --from=build /opt/hdis /opt/hdis
ENV PATH=/opt/hdis/bin:$PATH HDIS_HOME=/data HOME=/tmp PYTHONUNBUFFERED=1
USER hdis
WORKDIR /data
ENTRYPOINT ["hdis"]
